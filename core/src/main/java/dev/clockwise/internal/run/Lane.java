package dev.clockwise.internal.run;

import static java.util.Objects.requireNonNull;

import dev.clockwise.error.ClException;
import dev.clockwise.error.OutOfDeviceMemoryException;
import dev.clockwise.internal.driver.Codes;
import dev.clockwise.internal.driver.ContextCalls;
import dev.clockwise.internal.driver.DeviceSpec;
import dev.clockwise.internal.driver.Handle;
import dev.clockwise.internal.transfer.Route;
import dev.clockwise.internal.util.Failures;
import dev.clockwise.trace.Activity;
import dev.clockwise.trace.QueueInfo;
import dev.clockwise.trace.Timing;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A queue: the one path by which every command is checked, ordered, handed to the driver and accounted for. */
public final class Lane extends Resource {
    public static final int MAX_LIVE_EVENTS = InFlight.LIMIT;

    final InFlight inFlight;

    private final NativeQueue queue;
    private final Backlog backlog;
    private final QueueInfo info;
    private final boolean keepsTimestamps;
    private volatile boolean shared;
    /** How many of its unfinished tickets have a future. */
    int watched;
    /** The first failure that no call on this queue has thrown yet. */
    private @Nullable ClException failure;
    /** Whether later commands depend on the one that failed. */
    private boolean blocked;

    private Lane(Engine engine, Handle.Queue handle, ContextCalls.QueueFacts facts, String name, boolean internal) {
        super(engine, null);
        this.info = new QueueInfo(id(), name, facts.device().info(), facts.inOrder(), internal);
        this.keepsTimestamps = facts.timed();
        this.queue = new NativeQueue(engine.driver, handle, facts.device(), !internal);
        this.inFlight = new InFlight(this);
        this.backlog = new Backlog(this);
    }

    public static Lane create(Engine engine, DeviceSpec device, boolean inOrder, String name, boolean internal) {
        // Running in order is one of the things that an out-of-order queue may do.
        ContextCalls.QueueFacts asked =
                new ContextCalls.QueueFacts(device, inOrder || !device.outOfOrderQueues(), true);
        Handle.Queue handle = engine.driver.contexts().createQueue(engine.handle, asked);
        return open(engine, handle, new ContextCalls.QueueFacts(device, inOrder, true), name, internal);
    }

    /** Takes over a reference to a queue of the application's. */
    public static Lane adopt(Engine engine, Handle.Queue handle, ContextCalls.QueueFacts facts, String name) {
        Lane lane = open(engine, handle, facts, name, false);
        lane.shared = true;
        return lane;
    }

    private static Lane open(
            Engine engine, Handle.Queue handle, ContextCalls.QueueFacts facts, String name, boolean internal) {
        return engine.locked(() -> {
            Lane lane = register(new Lane(engine, handle, facts, name, internal));
            engine.lanes.add(lane);
            return lane;
        });
    }

    public QueueInfo info() {
        return info;
    }

    public DeviceSpec device() {
        return queue.device;
    }

    /** Returns the handle for the application to enqueue on, after which nothing is assumed of what the queue holds. */
    public Handle.Queue share() {
        return use(() -> {
            shared = true;
            return queue.handle;
        });
    }

    /** Enqueues a command, and returns its ticket if it has one, as it does when one is wanted. */
    public @Nullable Ticket submit(Order order, boolean wantsTicket) {
        long start = info.internal() ? 0 : engine.observers.clock();
        prepareOutsideDependencies(order);
        engine.lock();
        try {
            if (inFlight.isFull()) {
                inFlight.makeRoom();
                start = engine.observers.span(Activity.THROTTLE, order.name, info, start);
            }
            Ticket ticket = accept(order, wantsTicket);
            if (engine.debug) {
                waitForDebugging(order);
            }
            return ticket;
        } finally {
            engine.unlock();
            engine.observers.span(Activity.ENQUEUE, order.name, info, start);
        }
    }

    /** Makes the futures that the backlog will need, because two contexts' locks must never be held together. */
    @SuppressWarnings("FutureReturnValueIgnored") // the ticket keeps it
    private void prepareOutsideDependencies(Order order) {
        for (int i = 0; i < order.after.size(); i++) {
            if (order.after.get(i).engine != engine) {
                order.after.get(i).future();
            }
        }
    }

    private @Nullable Ticket accept(Order order, boolean wantsTicket) {
        Operation operation = order.operation;
        admit(operation);
        boolean first = operation.claimFirst(queue.device);
        Observer[] audience = engine.observers.announce(order, info, first);
        if (!wantsTicket
                && audience.length == 0
                && order.after.isEmpty()
                && failure == null
                && backlog.isEmpty()
                && operation instanceof Operation.OnDevice plain
                && !plain.borrowsHostMemory()
                && !isFenced(plain)) {
            issue(order, List.of(), false);
            return null;
        }
        Ticket ticket = new Ticket(this, order, audience, wantsTicket, first);
        if (backlog.mustHold(order)) {
            backlog.hold(ticket);
            if (shared
                    && operation instanceof Operation.OnHost
                    && order.after.isEmpty()
                    && engine.userEvents.isEmpty()) {
                // The application's next call on the native queue would otherwise overtake the transfer.
                engine.awaitUntil(ticket::hasLeftHost);
            }
        } else {
            try {
                dispatch(ticket);
            } catch (RuntimeException | Error e) {
                // The caller hears of it now, so later commands need not.
                ticket.fail(asFailure(e), true);
                throw e;
            }
        }
        return ticket;
    }

    private void admit(Operation operation) {
        engine.requireOpen();
        requireOpen();
        for (Resource resource : operation.resources()) {
            resource.requireOwner(engine);
            resource.requireOpen();
            if (resource instanceof Memory memory && !operation.allowsMappedMemory()) {
                memory.requireUnmapped();
            }
        }
        operation.check(queue.device);
    }

    private boolean isFenced(Operation operation) {
        for (Resource resource : operation.resources()) {
            if (resource instanceof Memory memory && memory.fences().standBefore(this)) {
                return true;
            }
        }
        return false;
    }

    /** Returns what must end before the command starts, apart from what the queue's own order sees to. */
    private List<Ticket> prerequisites(Order order) {
        List<Ticket> tickets = order.after;
        if (isFenced(order.operation)) {
            tickets = new ArrayList<>(tickets);
            for (Resource resource : order.operation.resources()) {
                if (resource instanceof Memory memory) {
                    memory.fences().addTo(tickets, this);
                }
            }
        }
        return tickets;
    }

    private @Nullable ClException obstacle(Operation operation, List<Ticket> prerequisites) {
        for (int i = 0; i < prerequisites.size(); i++) {
            if (prerequisites.get(i).failure() != null) {
                return prerequisites.get(i).failure();
            }
        }
        return failureAhead(operation);
    }

    private void dispatch(Ticket ticket) {
        Order order = requireNonNull(ticket.order);
        List<Ticket> prerequisites = prerequisites(order);
        ClException obstacle = obstacle(order.operation, prerequisites);
        if (obstacle != null) {
            fail(ticket, obstacle, false);
        } else {
            issue(ticket, prerequisites.isEmpty() ? prerequisites : unfinishedElsewhere(prerequisites));
            inFlight.tidy();
        }
    }

    private List<Ticket> unfinishedElsewhere(List<Ticket> prerequisites) {
        List<Ticket> unfinished = new ArrayList<>(prerequisites.size());
        for (Ticket other : prerequisites) {
            if (!other.isDone() && !isOrderedAfter(requireNonNull(other.lane))) {
                if (other.lane != this) {
                    other.lane.queue.flush();
                }
                unfinished.add(other);
            }
        }
        return unfinished;
    }

    private void issue(Ticket ticket, List<Ticket> dependencies) {
        Order order = requireNonNull(ticket.order);
        boolean borrows = ((Operation.OnDevice) order.operation).borrowsHostMemory();
        boolean tracked = ticket.needsTiming() || borrows || !dependencies.isEmpty();
        List<Handle.Event> waits = dependencies.isEmpty()
                ? List.of()
                : dependencies.stream()
                        .map(other -> requireNonNull(other.handle))
                        .toList();
        ticket.issueStart = ticket.isObserved() ? System.nanoTime() : 0;
        ticket.handle = issue(order, waits, tracked);
        ticket.issueEnd = ticket.isObserved() ? System.nanoTime() : 0;
        ticket.sequence = queue.issued();
        ticket.nativeDependencies = dependencies;
        if (borrows) {
            ticket.holdResources();
        } else {
            ticket.dropResources();
        }
        if (tracked) {
            inFlight.add(ticket);
        }
        ticket.leaveHost();
    }

    private Handle.@Nullable Event issue(Order order, List<Handle.Event> waits, boolean wantsEvent) {
        Operation.OnDevice operation = (Operation.OnDevice) order.operation;
        Handle.Event event;
        try {
            event = queue.enqueue(order.name, operation, waits, wantsEvent);
        } catch (OutOfDeviceMemoryException e) {
            // Some drivers allocate a buffer only at its first use.
            if (!engine.pool.empty()) {
                throw e;
            }
            event = queue.enqueue(order.name, operation, waits, wantsEvent);
        }
        for (Resource resource : operation.resources()) {
            if (resource instanceof Memory memory) {
                memory.fences().noteUse(this, queue.issued());
            }
        }
        return event;
    }

    /** Gives the driver a command of Clockwise's own at once, ahead of all that is held, whatever has failed. */
    Ticket issueNow(Operation.OnDevice operation, boolean announced) {
        Order order = new Order(operation);
        Observer[] audience = announced ? engine.observers.announce(order, info, false) : Observers.NONE;
        Ticket ticket = new Ticket(this, order, audience, true, false);
        try {
            issue(ticket, List.of());
        } catch (ClException e) {
            ticket.fail(e, true);
            throw e;
        }
        queue.flush();
        inFlight.tidy();
        return ticket;
    }

    /** Tracks a command that the application has enqueued itself. */
    public Ticket track(Order order, Function<Handle.Queue, Handle.Event> adopt) {
        return engine.locked(() -> {
            inFlight.makeRoom();
            Handle.Event event = adopt.apply(share());
            Ticket ticket = new Ticket(this, order, engine.observers.announce(order, info, false), true, false);
            ticket.handle = event;
            ticket.sequence = queue.count(order.name);
            ticket.leaveHost();
            inFlight.add(ticket);
            inFlight.tidy();
            return ticket;
        });
    }

    /** Carries out a command on this thread, after all that was enqueued before it. */
    public void runBlocking(Order order) {
        long start = info.internal() ? 0 : engine.observers.clock();
        engine.lock();
        hold();
        try {
            admit(order.operation);
            Ticket ticket = new Ticket(this, order, engine.observers.announce(order, info, false), false, false);
            ClException inherited = backlog.awaitTurn(ticket);
            try {
                runOnHost(ticket, inherited);
            } catch (RuntimeException | Error e) {
                ticket.fail(asFailure(e), true);
                throw e;
            }
            if (ticket.failure() != null) {
                takeFailure();
                ticket.throwIfFailed();
            }
        } finally {
            drop();
            engine.unlock();
            engine.observers.span(Activity.TRANSFER, order.name, info, start);
        }
    }

    /** Starts a held command whose turn has come, on the queue's own thread. */
    void startHeld(Ticket ticket, @Nullable ClException inherited) {
        try {
            if (requireNonNull(ticket.order).operation instanceof Operation.OnHost) {
                flushQuietly();
                engine.waiter.wake();
                runOnHost(ticket, inherited);
            } else if (inherited != null) {
                fail(ticket, inherited, false);
            } else {
                inFlight.makeRoom();
                dispatch(ticket);
            }
        } catch (RuntimeException | Error e) {
            fail(ticket, asFailure(e), true);
        }
    }

    private void runOnHost(Ticket ticket, @Nullable ClException inherited) {
        Order order = requireNonNull(ticket.order);
        Operation.OnHost operation = (Operation.OnHost) order.operation;
        boolean queuesBehind = endsInOrder() && operation.canQueueBehind();
        ClException obstacle = inherited != null ? inherited : awaitPrerequisites(order, queuesBehind);
        if (obstacle != null) {
            fail(ticket, obstacle, false);
            return;
        }
        long ahead = queue.issued();
        boolean idle = queue.isIdle() && queue.device.busyQueues().get() == 0;
        Route route = new Route(
                engine.driver, queue.handle, queue.device, idle, keepsTimestamps && ticket.needsTiming(), shared);
        ticket.issueStart = ticket.isObserved() ? System.nanoTime() : 0;
        Timing timing = runRetrying(operation, route);
        ticket.issueEnd = ticket.isObserved() ? System.nanoTime() : 0;
        ticket.contents = ticket.isObserved() ? operation.contents() : 0;
        if (queuesBehind) {
            settleThrough(ahead, null);
        }
        // The driver reports success for a read behind a failed command.
        obstacle = failureAhead(operation);
        if (obstacle != null) {
            fail(ticket, obstacle, false);
        } else {
            ticket.succeed(timing);
        }
    }

    private @Nullable ClException awaitPrerequisites(Order order, boolean queuesBehind) {
        List<Ticket> prerequisites = prerequisites(order);
        for (int i = 0; i < prerequisites.size(); i++) {
            if (!prerequisites.get(i).isDone()) {
                prerequisites.get(i).join();
            }
        }
        if (!queuesBehind && waitsForAll(order.operation)) {
            drain();
        }
        return obstacle(order.operation, prerequisites);
    }

    private @Nullable Timing runRetrying(Operation.OnHost operation, Route route) {
        try {
            return engine.<@Nullable Timing>unlocked(() -> operation.run(route));
        } catch (ClException e) {
            if (e instanceof OutOfDeviceMemoryException && engine.pool.empty()) {
                return runRetrying(operation, route);
            }
            throw lateFailure(e);
        }
    }

    private void waitForDebugging(Order order) {
        if (!backlog.isEmpty()) {
            return;
        }
        drain();
        ClException found = failure;
        if (found != null && found.code() != Codes.DEPENDENCY_FAILED) {
            takeFailure();
            throw found.withMessage("The fault came from " + order.operation + ": " + found.getMessage());
        }
    }

    public void flush() {
        long start = engine.observers.clock();
        use(() -> {
            queue.flush();
            return this;
        });
        engine.observers.span(Activity.ENQUEUE, "flush", info, start);
    }

    /** Waits for all commands, and throws the first failure that has not been thrown from this queue. */
    public void finish() {
        long start = engine.observers.clock();
        try {
            use(() -> {
                finishAndThrow();
                return this;
            });
        } finally {
            engine.observers.span(Activity.WAIT, "finish", info, start);
        }
    }

    /** Finishes as {@link #finish()} does, unless the context is closed. */
    public void finishIfOpen() {
        engine.observers.timed(
                Activity.WAIT,
                "finish",
                info,
                () -> engine.locked(() -> {
                    if (!isClosed()) {
                        finishAndThrow();
                    }
                    return this;
                }));
    }

    /** Finishes as {@link #finish()} does, unless the time runs out first. */
    public boolean finish(Duration timeout) throws InterruptedException {
        Ticket marker = requireNonNull(submit(new Order(Marker.MARKER), true));
        boolean done = marker.awaitQuietly(timeout);
        if (done) {
            throwFailure();
            marker.throwIfFailed();
        }
        return done;
    }

    /** Throws the first failure that has not been thrown from this queue, without waiting. */
    private void throwFailure() {
        ClException root = engine.<@Nullable ClException>locked(this::takeFailure);
        if (root != null) {
            throw root.withMessage("Work on " + this + " has no result, because " + root.getMessage());
        }
    }

    private void finishAndThrow() {
        hold();
        try {
            backlog.awaitEmpty();
            drain();
        } finally {
            drop();
        }
        throwFailure();
    }

    @Override
    public void close() {
        Failures failures = new Failures();
        long start = engine.observers.clock();
        engine.runLocked(() -> {
            if (!isClosed()) {
                hold();
                markClosed();
                failures.attempt(this::finishAndThrow);
                drop();
                engine.freeUnused(failures);
            }
        });
        engine.observers.span(Activity.WAIT, "close", info, start);
        failures.throwFirst();
    }

    void finishForClose() {
        try {
            finishAndThrow();
        } catch (ClException e) {
            // Whoever failed a user event, or closed the context over an open one, knows already.
            if (e.code() != Codes.DEPENDENCY_FAILED) {
                throw e;
            }
        }
    }

    void abandonWaitsForOtherContexts() {
        backlog.abandonWaitsForOtherContexts();
    }

    /** Waits for all that the driver has been given, and collects it. */
    void drain() {
        if (queue.isReleased() || (queue.isIdle() && !shared)) {
            return;
        }
        long ahead = queue.issued();
        hold();
        ClException lost = engine.block(queue::finish);
        drop();
        settleThrough(ahead, lost);
    }

    private void settleThrough(long sequence, @Nullable ClException lost) {
        ClException root = lost == null ? null : lateFailure(lost);
        inFlight.settleThrough(sequence, root);
        if (root != null) {
            noteFailure(root, true);
        }
        queue.noteFinished(sequence);
        for (int i = 0; i < engine.lanes.size(); i++) {
            // The clearing of new memory has nobody else to collect it.
            if (engine.lanes.get(i).info.internal()) {
                engine.lanes.get(i).poll();
            }
        }
    }

    @Override
    protected void free() {
        engine.lanes.remove(this);
        backlog.end();
        if (!queue.isIdle()) {
            finishQuietly();
            settleThrough(queue.issued(), null);
        }
        queue.release();
    }

    void poll() {
        if (!inFlight.isEmpty()) {
            inFlight.poll();
        }
    }

    void flushQuietly() {
        quietly(queue::flush);
    }

    void finishQuietly() {
        quietly(queue::finish);
    }

    private void quietly(Runnable call) {
        try {
            call.run();
        } catch (ClException e) {
            noteFailure(lateFailure(e), false);
        }
    }

    void fail(Ticket ticket, ClException root, boolean itself) {
        Order order = ticket.order;
        noteFailure(
                root, info.inOrder() || (order != null && order.operation.ordering() == Operation.Ordering.BARRIER));
        ticket.fail(root, itself);
    }

    void noteFailure(ClException root, boolean blocksLaterCommands) {
        // What Clockwise enqueues for itself is independent, and reaches the user through each memory's fence.
        if (failure == null) {
            failure = root;
        }
        blocked |= blocksLaterCommands && !info.internal();
    }

    private @Nullable ClException takeFailure() {
        ClException taken = failure;
        failure = null;
        blocked = false;
        return taken;
    }

    /** Returns the failure of an earlier command of this queue that the operation depends on. */
    @Nullable
    ClException failureAhead(Operation operation) {
        return blocked || (!info.inOrder() && waitsForAll(operation)) ? failure : null;
    }

    ClException lateFailure(ClException failure) {
        return queue.withCommandsInFlight(failure, info.name());
    }

    private static ClException asFailure(Throwable thrown) {
        return thrown instanceof ClException known
                ? known
                : new ClException(Codes.OUT_OF_RESOURCES, "a command failed on the host with " + thrown, thrown);
    }

    boolean waitsForAll(Operation operation) {
        return info.inOrder() || operation.ordering() != Operation.Ordering.FREE;
    }

    /** Returns whether a new command here comes after those of {@code other} without being told to. */
    boolean isOrderedAfter(Lane other) {
        return other == this && info.inOrder();
    }

    /** Returns whether commands end in the order in which they were counted. */
    boolean endsInOrder() {
        return info.inOrder() && !shared;
    }

    boolean isShared() {
        return shared;
    }

    boolean keepsTimestamps() {
        return keepsTimestamps;
    }

    NativeQueue queue() {
        return queue;
    }

    void noteFinished(long sequence) {
        queue.noteFinished(sequence);
    }

    @Override
    Stream<String> describeTree() {
        return info.internal() ? Stream.empty() : super.describeTree();
    }

    @Override
    public String toString() {
        return info.name();
    }
}
