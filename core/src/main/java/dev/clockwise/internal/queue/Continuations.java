package dev.clockwise.internal.queue;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ForkJoinPool;
import org.jspecify.annotations.Nullable;

/** Completes the application's futures, on threads where their continuations may block and call Clockwise. */
final class Continuations {
    @GuardedBy("this")
    private @Nullable ForkJoinPool pool;

    /** A full heap can end a pool's thread with its task, so each delivery is kept until its future is done. */
    @GuardedBy("this")
    private final Deque<Delivery> unconfirmed = new ArrayDeque<>();

    @GuardedBy("this")
    private long lastCheck = System.nanoTime();

    private record Delivery(CompletableFuture<?> future, Runnable completion) {}

    synchronized void deliver(CompletableFuture<?> future, Runnable completion) {
        while (!unconfirmed.isEmpty() && unconfirmed.getFirst().future.isDone()) {
            unconfirmed.removeFirst();
        }
        unconfirmed.add(new Delivery(future, completion));
        pool().execute(completion);
    }

    /** Now and then, delivers the oldest future that is not done once more. A second delivery is harmless. */
    synchronized void redeliverLate() {
        if (System.nanoTime() - lastCheck >= Milestone.WATCH_NANOS) {
            lastCheck = System.nanoTime();
            unconfirmed.removeIf(delivery -> delivery.future.isDone());
            if (!unconfirmed.isEmpty()) {
                pool().execute(unconfirmed.getFirst().completion);
            }
        }
    }

    /** A fork-join pool adds threads for continuations that wait on other futures. */
    @GuardedBy("this")
    private ForkJoinPool pool() {
        if (pool == null) {
            pool = new ForkJoinPool(
                    Math.max(4, Runtime.getRuntime().availableProcessors()),
                    owner -> {
                        var thread = ForkJoinPool.defaultForkJoinWorkerThreadFactory.newThread(owner);
                        thread.setName("clockwise-continuation");
                        return thread;
                    },
                    null,
                    true);
        }
        return pool;
    }

    /** Does not wait, since the caller may be one of the continuations. */
    synchronized void close() {
        if (pool != null) {
            for (Delivery delivery : unconfirmed) {
                pool.execute(delivery.completion);
            }
            unconfirmed.clear();
            pool.shutdown();
        }
    }
}
