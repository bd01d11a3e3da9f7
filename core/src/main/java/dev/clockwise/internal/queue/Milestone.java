package dev.clockwise.internal.queue;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.clockwise.internal.context.NativeContext;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** A point in a command's life. Reaching it wakes just the threads that wait for it. */
final class Milestone {
    /** A thread that broke the context may have had no stack or heap left to wake anyone, so waiting threads look this often. */
    static final long WATCH_NANOS = 500_000_000;

    private final NativeContext context;
    private volatile boolean reached;

    @GuardedBy("context.lock")
    private @Nullable CountDownLatch latch;

    @GuardedBy("context.lock")
    private @Nullable Deque<Runnable> actions;

    Milestone(NativeContext context) {
        this.context = context;
    }

    boolean isReached() {
        return reached;
    }

    /** May be called again after an {@code Error}, and then does what was left. */
    void reach() {
        synchronized (context.lock) {
            reached = true;
            if (latch != null) {
                latch.countDown();
            }
            while (actions != null && !actions.isEmpty()) {
                actions.getFirst().run();
                actions.removeFirst();
            }
        }
    }

    /** Runs a short action under the lock once this is reached, which may be now. */
    void then(Runnable action) {
        synchronized (context.lock) {
            if (reached) {
                action.run();
                return;
            }
            if (actions == null) {
                actions = new ArrayDeque<>(2);
            }
            actions.add(action);
        }
    }

    /** Parks, and returns false if the deadline came or the context stopped first. An interrupt is kept for the caller. */
    boolean await(Deadline deadline) {
        boolean interrupted = false;
        while (!reached
                && !deadline.isOver()
                && !context.hasStopped()
                && !(interrupted && deadline != Deadline.NEVER)) {
            try {
                boolean _ = latch().await(Math.min(deadline.remainingNanos(), WATCH_NANOS), TimeUnit.NANOSECONDS);
            } catch (InterruptedException e) {
                interrupted = true;
            }
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
        return reached;
    }

    private CountDownLatch latch() {
        synchronized (context.lock) {
            if (latch == null) {
                latch = new CountDownLatch(reached ? 0 : 1);
            }
            return latch;
        }
    }
}
