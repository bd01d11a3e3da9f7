package dev.clockwise.internal.queue;

import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.clockwise.error.ClException;
import dev.clockwise.internal.context.Listeners;
import dev.clockwise.internal.context.NativeContext;
import dev.clockwise.internal.context.Resource;
import dev.clockwise.internal.driver.Codes;
import dev.clockwise.internal.driver.DeviceSpec;
import dev.clockwise.internal.driver.Handle;
import dev.clockwise.internal.memory.Allocation;
import dev.clockwise.internal.memory.Fence;
import dev.clockwise.internal.queue.Submission.Origin;
import dev.clockwise.internal.util.Failures;
import dev.clockwise.trace.Activity;
import dev.clockwise.trace.CommandKind;
import dev.clockwise.trace.QueueInfo;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A queue: the one path of every command.
 *
 * <p>It checks a command and announces it to listeners. As a rule the {@link Dispatcher} then hands it to the driver at once, and that
 * is all. If anything is to be learnt of it, it becomes a {@link Submission}, which {@link IssuedCommands} collects. A command that
 * needs a host thread, or must wait on the host, stays in {@link HeldCommands} until the {@link HostRunner} starts it. {@link
 * QueueFailure} keeps what went wrong for the next call that waits.
 */
public final class CommandQueue {
    public static final int MAX_LIVE_EVENTS = IssuedCommands.LIMIT;

    final NativeQueue queue;
    final IssuedCommands issued;
    final HeldCommands held;
    final HostRunner runner;
    private final ContextQueues siblings;
    private final NativeContext context;
    private final Listeners listeners;
    private final QueueFailure failure;
    private final Dispatcher dispatcher;

    /** The confined arenas of the transfers that were enqueued since anything was last waited for. */
    @GuardedBy("context.lock")
    private final Map<MemorySegment.Scope, String> borrowedArenas = new HashMap<>();

    CommandQueue(ContextQueues siblings, NativeQueue queue) {
        this.siblings = siblings;
        this.queue = queue;
        this.context = queue.context();
        this.listeners = context.listeners();
        this.issued = new IssuedCommands(queue, siblings.poller);
        this.failure = issued.failure;
        this.dispatcher = new Dispatcher(issued, siblings.allocator);
        this.runner = new HostRunner(dispatcher);
        this.held = new HeldCommands(queue, runner::schedule);
    }

    public QueueInfo info() {
        return queue.info;
    }

    public DeviceSpec device() {
        return queue.device;
    }

    /** Enqueues a command, and returns its submission if it has one, as it does when anything is tracked. */
    public @Nullable Submission submit(CommandSpec spec, Tracking tracking) {
        if (spec.operation() instanceof Operation.OnHost operation && operation.confinement() != null) {
            return submitConfined(spec, tracking, requireNonNull(operation.confinement()));
        }
        long start = listeners.clock();
        try {
            Submission command;
            while (true) {
                synchronized (context.lock) {
                    admit(spec.operation());
                    if (!issued.isFull() && !held.isFull()) {
                        command = accept(spec, tracking);
                        break;
                    }
                }
                held.awaitAtMost(MAX_LIVE_EVENTS / 2);
                issued.makeRoom();
                start = listeners.span(Activity.THROTTLE, spec.name(), queue.info, start);
            }
            if (command != null) {
                issued.tidy();
            }
            if (queue.isShared()) {
                // The application's next native call would overtake a transfer that a host thread has yet to make.
                held.awaitAtMost(0);
            }
            if (context.isDebugging()) {
                waitForDebugging(spec);
            }
            return command;
        } catch (Error e) {
            context.breakdown = e;
            throw e;
        } finally {
            listeners.span(Activity.ENQUEUE, spec.name(), queue.info, start);
        }
    }

    private void admit(Operation operation) {
        context.requireOpen();
        queue.requireOpen();
        for (Resource resource : operation.resources) {
            resource.requireOwner(context);
            resource.requireOpen();
            if (resource instanceof Allocation memory && operation.kind != CommandKind.MAP) {
                memory.requireUnmapped();
            }
        }
        operation.check(queue.device);
    }

    @GuardedBy("context.lock")
    private @Nullable Submission accept(CommandSpec spec, Tracking asked) {
        Operation operation = spec.operation();
        List<Completion> prerequisites = dispatcher.prerequisites(spec);
        boolean needsEvent = !queue.trusts(operation) || operation.borrowed() != null;
        Tracking tracking = asked == Tracking.NONE && needsEvent ? Tracking.COMPLETION : asked;
        Listeners.Audience audience = announce(spec);
        if (tracking == Tracking.NONE
                && audience.isEmpty()
                && prerequisites.isEmpty()
                && operation instanceof Operation.OnDevice call
                && held.isEmpty()
                && !failure.exists()
                && !issued.needsCheckpoint()) {
            dispatcher.enqueue(spec.name(), call, List.of(), tracking);
            return null;
        }
        if (asked != Tracking.NONE) {
            borrowedArenas.clear();
        }
        return start(new Submission(issued, spec, prerequisites, tracking, Origin.APPLICATION, audience));
    }

    private Submission submission(CommandSpec spec, Tracking tracking, Origin origin) {
        return new Submission(issued, spec, dispatcher.prerequisites(spec), tracking, origin, announce(spec));
    }

    private Listeners.Audience announce(CommandSpec spec) {
        boolean first = spec.operation().claimFirst(queue.device);
        return listeners.isEmpty() ? Listeners.Audience.NOBODY : listeners.announce(spec.info(), queue.info, first);
    }

    private Submission start(Submission command) {
        if (held.mustHold(command)) {
            held.add(command, false);
            return command;
        }
        try {
            dispatcher.dispatch(command);
            return command;
        } catch (ClException e) {
            // The caller hears of it now, so later commands need not.
            command.finish(Submission.Outcome.failed(e, true));
            throw e;
        }
    }

    /** Enqueues a command of Clockwise's own, which comes after some fences and those of its memory, and never waits. */
    public Fence submitOwn(Operation.OnDevice operation, List<Fence> after) {
        return context.atomically(() -> {
            context.requireOpen();
            List<Completion> earlier = new ArrayList<>();
            for (Fence fence : after) {
                earlier.add(Dispatcher.workOf(fence));
            }
            CommandSpec spec = new CommandSpec(operation).after(List.copyOf(earlier));
            Submission command = start(submission(spec, Tracking.COMPLETION, Origin.LIBRARY));
            issued.flushQuietly();
            return command;
        });
    }

    /** Collects what has ended, and waits if too much has not. */
    public void keepUp() {
        try {
            issued.tidy();
            issued.makeRoom();
        } catch (Error e) {
            context.breakdown = e;
            throw e;
        }
    }

    /** Tracks a command that the application has enqueued itself. */
    public Submission track(CommandSpec spec, Function<Handle.Queue, Handle.Event> adopt) {
        Handle.Queue handle = share();
        keepUp();
        return queue.use(() -> {
            Handle.Event event = adopt.apply(handle);
            Submission command = submission(spec, Tracking.TIMESTAMPS, Origin.APPLICATION);
            queue.count(spec.name());
            dispatcher.track(command, event, command.clock());
            return command;
        });
    }

    /** Returns the handle for the application to enqueue on, after which nothing is assumed of what the queue holds. */
    public Handle.Queue share() {
        queue.markShared();
        held.awaitAtMost(0);
        return queue.handleToShare();
    }

    /** Carries out a command on this thread, after all that was enqueued before it. */
    public void runBlocking(CommandSpec spec) {
        Submission command = runOnCaller(spec, Tracking.NONE, Origin.BLOCKING_CALL);
        if (command.hasFailed()) {
            failure.take();
            command.throwIfFailed();
        }
        requireArenasOpen();
    }

    /** No other thread can reach a confined arena, so its transfers do not return until they have run. */
    private Submission submitConfined(CommandSpec spec, Tracking tracking, MemorySegment.Scope arena) {
        Submission command = runOnCaller(spec, tracking, Origin.APPLICATION);
        synchronized (context.lock) {
            if (tracking != Tracking.NONE) {
                borrowedArenas.clear();
            } else if (!queue.isShared() && borrowedArenas.size() < MAX_LIVE_EVENTS) {
                borrowedArenas.put(arena, spec.name());
            }
        }
        return command;
    }

    /** Closing an arena early is a mistake whichever kind it is, and should not begin to show when it is changed to a shared one. */
    private void requireArenasOpen() {
        synchronized (context.lock) {
            String early = null;
            for (Map.Entry<MemorySegment.Scope, String> loan : borrowedArenas.entrySet()) {
                early = loan.getKey().isAlive() ? early : loan.getValue();
            }
            borrowedArenas.clear();
            if (early != null) {
                throw new IllegalStateException("The arena of a " + early + " on " + this
                        + " was closed before anything had waited for it. Finish the queue first.");
            }
        }
    }

    private Submission runOnCaller(CommandSpec spec, Tracking tracking, Origin origin) {
        long start = queue.info.internal() ? 0 : listeners.beginWait(Activity.TRANSFER, queue.info);
        boolean blocking = origin == Origin.BLOCKING_CALL;
        Submission command;
        Throwable own = null;
        try {
            HeldCommands.Place place;
            synchronized (context.lock) {
                admit(spec.operation());
                List<Completion> prerequisites = dispatcher.prerequisites(spec);
                if (!blocking
                        && held.blockersOf(spec.operation(), prerequisites).include(Blockers.Cause.USER_EVENT)) {
                    throw new IllegalStateException("Cannot enqueue the " + spec.operation()
                            + " behind an open user event: its arena is confined,"
                            + " so this thread would have to wait. Use Arena.ofShared().");
                }
                command = new Submission(issued, spec, prerequisites, tracking, origin, announce(spec));
                place = held.add(command, true);
            }
            if (place.turn.await(Deadline.NEVER)) {
                ClException inherited =
                        place.inherited() == null && blocking ? failure.owedToCaller() : place.inherited();
                own = runner.carryOut(command, inherited, true);
                siblings.collectOwnWork();
            } else {
                command.abandon();
            }
        } catch (Error e) {
            context.breakdown = e;
            throw e;
        } finally {
            listeners.span(Activity.TRANSFER, spec.name(), queue.info, start);
        }
        if (own != null) {
            throw Failures.unchecked(own);
        }
        return command;
    }

    private void waitForDebugging(CommandSpec spec) {
        held.awaitAtMost(0);
        if (held.isEmpty()) {
            dispatcher.drain(Deadline.NEVER);
            ClException found = failure.peek();
            if (found != null && found.code() != Codes.DEPENDENCY_FAILED) {
                failure.take();
                throw found.withMessage("The fault came from " + spec.operation() + ": " + found.getMessage());
            }
        }
    }

    public void flush() {
        Supplier<NativeQueue> flush = () -> {
            queue.flush();
            return queue;
        };
        listeners.timed(Activity.ENQUEUE, "flush", queue.info, () -> queue.use(flush));
    }

    /** Waits for all commands, and throws the first failure that has not been thrown from this queue. */
    public void finish() {
        finishAsCaller(Deadline.NEVER);
    }

    /** Finishes, unless the time runs out first. */
    public boolean finish(Duration timeout) throws InterruptedException {
        return Deadline.outcome(finishAsCaller(Deadline.after(timeout)), this);
    }

    private boolean finishAsCaller(Deadline deadline) {
        context.requireOpen();
        queue.requireOpen();
        long start = listeners.beginWait(Activity.WAIT, queue.info);
        try {
            boolean inTime = finishBy(deadline);
            if (inTime) {
                requireArenasOpen();
            }
            return inTime;
        } finally {
            listeners.span(Activity.WAIT, "finish", queue.info, start);
        }
    }

    boolean finishBy(Deadline deadline) {
        return conclude(held.awaitEmpty(deadline), deadline);
    }

    private boolean conclude(boolean leftHost, Deadline deadline) {
        try {
            boolean inTime = leftHost && drain(deadline);
            if (context.breakdown != null) {
                throw context.reasonForStopping();
            }
            ClException root = inTime ? failure.take() : null;
            if (root != null) {
                throw root.withMessage("Work on " + this + " has no result, because " + root.getMessage());
            }
            siblings.collectOwnWork();
            return inTime;
        } catch (Error e) {
            context.breakdown = e;
            throw e;
        }
    }

    boolean drain(Deadline deadline) {
        return dispatcher.drain(deadline);
    }

    /** Finishes all but what a user event holds, which runs later: an exception may have skipped the code that completes it. */
    public void close(boolean releases) {
        if (queue.isClosed() || context.hasStopped()) {
            return;
        }
        long start = listeners.beginWait(Activity.WAIT, queue.info);
        if (queue.holdUnlessFreed()) {
            Failures failures = new Failures();
            if (releases) {
                queue.discard();
            }
            held.awaitAllThatCanRun();
            failures.attempt(() -> conclude(true, Deadline.NEVER));
            queue.drop(failures::add);
            listeners.span(Activity.WAIT, releases ? "close" : "finish", queue.info, start);
            failures.throwFirst();
        }
    }

    @Override
    public String toString() {
        return queue.toString();
    }
}
