package dev.clockwise.internal.run;

import static java.util.Objects.requireNonNull;

import dev.clockwise.error.ClException;
import dev.clockwise.internal.driver.Codes;
import dev.clockwise.internal.driver.Handle;
import dev.clockwise.trace.Activity;
import dev.clockwise.trace.CommandRecord;
import dev.clockwise.trace.Timing;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * One run of a command, or a user event. It is held on the host, then perhaps in flight with a native event, then done.
 * Once done it keeps only its result, so that a chain of events holds no memory.
 */
public final class Ticket {
    final Engine engine;
    final @Nullable Lane lane;
    final String name;

    /** Null for a user event, and once the ticket is done. */
    @Nullable
    Order order;

    /** Null unless it is held behind something. */
    volatile @Nullable Blockers blockers;

    Handle.@Nullable Event handle;
    long sequence;
    /** What the driver was told to wait for, whose failure some drivers do not pass on. */
    List<Ticket> nativeDependencies = List.of();

    /** A failure that the driver has reported for it, kept until it is collected. */
    @Nullable
    ClException nativeFailure;

    /** Whether Clockwise enqueued it for itself, so that it owes nothing to the commands before it. */
    boolean independent;

    long issueStart;
    long issueEnd;

    /** When the batch that it was collected in was known to have ended, or 0. */
    long observed;

    private final Observer[] audience;
    final Wanted wanted;
    private final boolean first;
    final Thread thread = Thread.currentThread();
    private boolean holdsResources;
    private @Nullable Resource borrowed;
    private int nativeWaiters;
    private volatile boolean left;
    private @Nullable List<Runnable> followers;
    private @Nullable Timing timing;
    private @Nullable ClException failure;
    private boolean failedItself;
    private volatile boolean done;
    private volatile @Nullable CompletableFuture<Ticket> relay;

    Ticket(Lane lane, Order order, Observer[] audience, Wanted wanted, boolean first) {
        this(lane.engine, lane, order.name, audience, wanted, first);
        this.order = order;
    }

    private Ticket(Engine engine, @Nullable Lane lane, String name, Observer[] audience, Wanted wanted, boolean first) {
        this.engine = engine;
        this.lane = lane;
        this.name = name;
        this.audience = audience;
        this.wanted = audience.length > 0 ? Wanted.TIMESTAMPS : wanted;
        this.first = first;
    }

    /** Makes a user event. It lives on the host alone, because no two drivers treat a failed one alike. */
    public static Ticket userEvent(Engine engine) {
        return engine.locked(() -> {
            engine.requireOpen();
            Ticket ticket = new Ticket(engine, null, "a user event", Observers.NONE, Wanted.END, false);
            engine.userEvents.add(ticket);
            return ticket;
        });
    }

    /** Completes a user event, unless it is done, and returns whether this call did. */
    public boolean completeByUser() {
        return engine.locked(() -> {
            boolean wasOpen = engine.userEvents.remove(this);
            if (wasOpen) {
                succeed(null);
            }
            return wasOpen;
        });
    }

    /** Fails a user event, unless it is done, and returns whether this call did. */
    public boolean failByUser(String reason, @Nullable Throwable cause) {
        return engine.locked(() -> {
            boolean wasOpen = engine.userEvents.remove(this);
            if (wasOpen) {
                fail(new ClException(Codes.DEPENDENCY_FAILED, "a user event failed: " + reason, cause), true);
            }
            return wasOpen;
        });
    }

    /** Looks without waiting. */
    public boolean poll() {
        Lane owner = lane;
        if (!done && owner != null) {
            engine.runIfFree(owner::poll);
        }
        return done;
    }

    /** Waits without regard to interrupts, and throws if the command failed. */
    public void await() {
        if (!done) {
            long start = beginWait();
            engine.runLocked(this::join);
            waited(start);
        }
        throwIfFailed();
    }

    /** Returns whether the command ended in time, and throws if it failed. */
    public boolean await(Duration timeout) throws InterruptedException {
        boolean ended = awaitQuietly(timeout);
        if (ended) {
            throwIfFailed();
        }
        return ended;
    }

    /** Waits by polling and without the lock, since a driver's own wait can neither time out nor be interrupted. */
    boolean awaitQuietly(Duration timeout) throws InterruptedException {
        long limit = TimeUnit.NANOSECONDS.convert(timeout);
        long span = done ? 0 : beginWait();
        long start = System.nanoTime();
        try {
            while (!poll()) {
                long elapsed = System.nanoTime() - start;
                if (Thread.interrupted()) {
                    throw new InterruptedException("Interrupted while waiting for " + name);
                }
                if (elapsed >= limit) {
                    return false;
                }
                if (elapsed < Polling.EAGER_NANOS) {
                    Polling.giveWay();
                } else {
                    LockSupport.parkNanos(Math.min(limit - elapsed, Polling.pauseAfter(elapsed)));
                }
            }
        } finally {
            waited(span);
        }
        return true;
    }

    private long beginWait() {
        return engine.observers.beginWait(Activity.WAIT, lane == null ? null : lane.info());
    }

    private void waited(long start) {
        engine.observers.span(Activity.WAIT, name, lane == null ? null : lane.info(), start);
    }

    public Timing timing() {
        if (lane == null) {
            throw new IllegalStateException(
                    "A user event runs on no device and has no timestamps; time a marker after it");
        }
        await();
        if (timing == null) {
            throw new IllegalStateException(
                    "Cannot time " + name + ": its queue was made without CL_QUEUE_PROFILING_ENABLE");
        }
        return timing;
    }

    /** Returns a future of the application's own, whose continuations hold up no other. */
    public <T> CompletableFuture<T> future(T value) {
        TicketFuture<T> future = new TicketFuture<>(this, value);
        whenDone(new Waiter.Watcher(false, future::settle, future::isAttended));
        return future;
    }

    /** Returns the future by which backlogs hear that it is done, with no lock held and on a thread that no user code can occupy. */
    CompletableFuture<Ticket> relay() {
        CompletableFuture<Ticket> known = relay;
        return known != null ? known : engine.locked(this::createRelay);
    }

    private CompletableFuture<Ticket> createRelay() {
        CompletableFuture<Ticket> known = relay;
        if (known != null) {
            return known;
        }
        CompletableFuture<Ticket> made = new CompletableFuture<>();
        relay = made;
        whenDone(new Waiter.Watcher(true, () -> made.complete(this), () -> false));
        return made;
    }

    private void whenDone(Waiter.Watcher watcher) {
        engine.runLocked(() -> {
            if (done) {
                watcher.completion().run();
            } else {
                engine.waiter.watch(this, watcher);
            }
        });
    }

    boolean isDone() {
        return done;
    }

    /** Returns the first failure in the chain that led here. */
    @Nullable
    ClException failure() {
        return done ? failure : null;
    }

    /** Returns whether the driver has it, or it is done. */
    boolean hasLeftHost() {
        return left;
    }

    boolean needsTiming() {
        return wanted == Wanted.TIMESTAMPS;
    }

    boolean isTimed() {
        return needsTiming() && requireNonNull(lane).keepsTimestamps();
    }

    boolean isObserved() {
        return audience.length > 0;
    }

    /** Returns the host's time, or 0 if no listener wants it. */
    long clock() {
        return isObserved() ? System.nanoTime() : 0;
    }

    void throwIfFailed() {
        if (failure != null) {
            throw exception(failure);
        }
    }

    private ClException exception(ClException root) {
        return failedItself
                ? root.withMessage(String.valueOf(root.getMessage()))
                : new ClException(Codes.DEPENDENCY_FAILED, name + " has no result, because " + root.getMessage(), root);
    }

    void join() {
        if (!left) {
            engine.awaitUntil(() -> left);
        }
        while (!done) {
            requireNonNull(lane).inFlight.await(this);
        }
    }

    /** Blocks in the driver, with the native event kept alive meanwhile, and returns the call's failure. */
    @Nullable
    ClException blockOnHandle() {
        Handle.Event event = requireNonNull(handle);
        nativeWaiters++;
        try {
            return engine.block(() -> engine.driver.events().await(event));
        } finally {
            nativeWaiters--;
            releaseHandleIfDone();
            requireNonNull(lane).inFlight.releaseRetired();
        }
    }

    void holdResources() {
        if (!holdsResources) {
            holdsResources = true;
            for (Resource resource : requireNonNull(order).operation.resources()) {
                resource.hold();
            }
        }
    }

    /** Keeps pinned memory allocated until it is done, in place of any that it kept before. */
    void borrow(@Nullable Resource pinned) {
        if (borrowed != null) {
            borrowed.drop();
        }
        borrowed = pinned;
        if (pinned != null) {
            pinned.hold();
        }
    }

    void dropResources() {
        if (holdsResources) {
            holdsResources = false;
            for (Resource resource : requireNonNull(order).operation.resources()) {
                resource.drop();
            }
        }
    }

    /** Runs {@code follower} when this ticket leaves the host, which it has not yet. */
    void whenLeavingHost(Runnable follower) {
        if (followers == null) {
            followers = new ArrayList<>(2);
        }
        followers.add(follower);
    }

    void leaveHost() {
        left = true;
        List<Runnable> waiting = followers;
        if (waiting != null || lane == null) {
            followers = null;
            Objects.requireNonNullElse(waiting, List.<Runnable>of()).forEach(Runnable::run);
            engine.signal();
        }
    }

    void succeed(@Nullable Timing measured) {
        timing = measured;
        end();
    }

    void fail(ClException root, boolean itself) {
        failure = root;
        failedItself = itself;
        end();
    }

    private void end() {
        if (done) {
            return;
        }
        dropResources();
        borrow(null);
        report();
        order = null;

        nativeDependencies = List.of();
        done = true;
        leaveHost();
        engine.waiter.deliver(this);
        releaseHandleIfDone();
    }

    private void report() {
        if (audience.length == 0) {
            return;
        }
        long now = observed != 0 ? observed : System.nanoTime();
        boolean issued = issueEnd != 0;
        CommandRecord record = new CommandRecord(
                requireNonNull(order).info(),
                requireNonNull(lane).info(),
                thread.threadId(),
                issued ? issueStart : now,
                issued ? issueEnd : now,
                now,
                first,
                failure != null,
                order.operation instanceof Operation.OnHost,
                failure == null && order.operation instanceof Operation.OnHost moved ? moved.contents() : null,
                timing);
        for (Observer observer : audience) {
            observer.tell(listener -> listener.commandFinished(record));
        }
    }

    private void releaseHandleIfDone() {
        Handle.Event event = handle;
        if (event != null && done && nativeWaiters == 0) {
            handle = null;
            requireNonNull(lane).inFlight.retire(event);
        }
    }

    @Override
    public String toString() {
        if (!done) {
            return name + ": pending";
        }
        return name + ": " + (failure != null ? "failed" : timing != null ? timing : "complete");
    }
}
