package dev.clockwise.internal.queue;

import dev.clockwise.error.ClException;
import dev.clockwise.internal.context.NativeContext;
import dev.clockwise.internal.driver.Codes;
import dev.clockwise.internal.util.Polling;
import dev.clockwise.trace.Activity;
import dev.clockwise.trace.QueueInfo;
import dev.clockwise.trace.Timing;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** Something that ends once, well or with a failure, and that threads, futures and commands can wait for. */
public abstract sealed class Completion permits Submission, UserCompletion {
    final NativeContext context;
    final CompletionPoller poller;
    final String name;
    final Milestone ended;

    /** Whether a thread is at work on the application's memory for it. One out of stack can still assign a field. */
    volatile boolean runningOnHost;

    // Written once under the lock, before the milestone is reached.
    private @Nullable ClException failure;
    private boolean failedItself;

    Completion(CompletionPoller poller, String name) {
        this.context = poller.context;
        this.poller = poller;
        this.name = name;
        this.ended = new Milestone(context);
    }

    /** Returns where it runs, for listeners. */
    @Nullable
    QueueInfo queueInfo() {
        return null;
    }

    /** Ends it, if the driver has, without waiting. */
    void look() {}

    /** Waits until it has ended, the deadline has come or the context has stopped. */
    void waitOnce(Deadline deadline) {
        ended.await(deadline);
    }

    /** Waits as {@link #await()} does, and returns its timestamps. */
    public abstract Timing timing();

    public final boolean hasEnded() {
        return ended.isReached();
    }

    /** Returns the first failure in the chain that led here. */
    final @Nullable ClException failure() {
        return hasEnded() ? failure : null;
    }

    final boolean failedItself() {
        return hasEnded() && failedItself;
    }

    /** Ends it, unless it has ended, and returns whether this call did. */
    final boolean end(@Nullable ClException root, boolean itself) {
        synchronized (context.lock) {
            boolean first = !hasEnded();
            if (first) {
                failure = root;
                failedItself = itself;
            }
            ended.reach();
            poller.forget(this);
            return first;
        }
    }

    /** Ends it in a context that has stopped, with no regard for the books. */
    final void abandon() {
        if (!runningOnHost) {
            end(hasEnded() ? null : context.reasonForStopping(), true);
        }
    }

    /** Returns whether it has ended, without waiting. */
    public final boolean poll() {
        return join(null);
    }

    /** Returns whether it has ended by the deadline, or with none whether it has now. */
    final boolean join(@Nullable Deadline deadline) {
        try {
            while (!hasEnded()) {
                if (context.hasStopped()) {
                    abandon();
                    LockSupport.parkNanos(hasEnded() ? 0 : Polling.pauseAfter(Long.MAX_VALUE));
                } else if (deadline == null) {
                    look();
                } else {
                    waitOnce(deadline);
                }
                if (deadline == null || deadline.isOver()) {
                    break;
                }
            }
            return hasEnded();
        } catch (Error e) {
            context.breakdown = e;
            throw e;
        }
    }

    /** Waits without regard to interrupts, and throws if it failed. */
    public final void await() {
        awaitAsCaller(Deadline.NEVER);
    }

    /** Returns whether it ended in time, and throws if it failed. */
    public final boolean await(Duration timeout) throws InterruptedException {
        return Deadline.outcome(awaitAsCaller(Deadline.after(timeout)), name);
    }

    private boolean awaitAsCaller(Deadline deadline) {
        if (!hasEnded()) {
            long start = context.listeners().beginWait(Activity.WAIT, queueInfo());
            boolean inTime = join(deadline);
            context.listeners().span(Activity.WAIT, name, queueInfo(), start);
            if (!inTime) {
                return false;
            }
        }
        throwIfFailed();
        return true;
    }

    final void throwIfFailed() {
        ClException root = failure();
        if (root != null) {
            throw exception(root);
        }
    }

    private ClException exception(ClException root) {
        return failedItself
                ? root.withMessage(String.valueOf(root.getMessage()))
                : new ClException(Codes.DEPENDENCY_FAILED, name + " has no result, because " + root.getMessage(), root);
    }

    /** Runs a short action under this context's lock once it has ended, which then needs no further call. */
    final void whenEnded(Runnable action) {
        context.atomically(() -> {
            ended.then(action);
            poller.watch(this);
            return this;
        });
    }

    /** Returns a future of the application's own, whose continuations hold up no other. */
    public final <T> CompletableFuture<T> future(T value) {
        CompletableFuture<T> future = new WatchedFuture<>(this);
        Runnable settle = () -> {
            ClException root = failure();
            boolean _ = root == null ? future.complete(value) : future.completeExceptionally(exception(root));
        };
        synchronized (context.lock) {
            if (!hasEnded() && !context.isClosed()) {
                whenEnded(() -> poller.deliver(future, settle));
                return future;
            }
        }
        join(Deadline.NEVER);
        settle.run();
        return future;
    }

    @Override
    public String toString() {
        return name + ": " + (!hasEnded() ? "pending" : failure != null ? "failed" : "complete");
    }
}
