package dev.clockwise.internal.run;

import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** Completes futures. One thread polls the queues that have any; continuations run on others, where they may block. */
final class Waiter {
    private final Engine engine;
    private final Condition work;
    private @Nullable ForkJoinPool continuations;
    private boolean hasThread;
    private long waitingSince;

    Waiter(Engine engine) {
        this.engine = engine;
        this.work = engine.newCondition();
    }

    /** Takes note that one more ticket of the queue has a future. */
    void watch(Lane lane) {
        lane.watched++;
        lane.flushQuietly();
        if (!hasThread) {
            hasThread = true;
            engine.spawn("waiter", this::run);
        }
        wake();
    }

    void wake() {
        waitingSince = System.nanoTime();
        work.signal();
    }

    /** Runs the completion of a future off the lock. */
    void deliver(@Nullable Lane lane, Runnable completion) {
        if (lane != null) {
            lane.watched--;
        }
        waitingSince = System.nanoTime();
        if (continuations == null) {
            continuations = new ForkJoinPool(
                    Math.max(4, Runtime.getRuntime().availableProcessors()),
                    pool -> {
                        java.util.concurrent.ForkJoinWorkerThread thread =
                                ForkJoinPool.defaultForkJoinWorkerThreadFactory.newThread(pool);
                        thread.setName("clockwise-continuation");
                        return thread;
                    },
                    null,
                    true);
        }
        continuations.execute(completion);
    }

    private void run() {
        while (true) {
            engine.awaitUntil(
                    work, () -> engine.isClosed() || engine.lanes.stream().anyMatch(Waiter::needsPolling));
            if (engine.isClosed()) {
                return;
            }
            long start = System.nanoTime();
            engine.lanes.stream().filter(Waiter::needsPolling).forEach(Lane::poll);
            long now = System.nanoTime();
            // Never more than a small share of the time with the lock, however many events there are to ask about.
            long pause = Math.max(Ticket.pauseAfter(now - waitingSince), Math.min(4 * (now - start), 10_000_000));
            engine.unlock();
            try {
                LockSupport.parkNanos(pause);
            } finally {
                engine.lock();
            }
        }
    }

    private static boolean needsPolling(Lane lane) {
        return lane.watched > 0 && !lane.inFlight.isEmpty();
    }

    void close() {
        work.signal();
        if (continuations != null) {
            // Not awaited: the caller may be one of the continuations.
            continuations.shutdown();
        }
    }
}
