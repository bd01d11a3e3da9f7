package dev.clockwise.internal.transfer;

import dev.clockwise.internal.util.Daemons;
import dev.clockwise.internal.util.Failures;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/** Shares the chunks of one transfer between the caller and a few threads that all of a context's transfers use. */
final class CopyThreads {
    private final int helpers;
    private final List<Thread> started = new CopyOnWriteArrayList<>();
    private @Nullable ExecutorService pool;

    CopyThreads(int helpers) {
        this.helpers = helpers;
    }

    /** Runs {@code task} for each index below {@code count}, and returns or throws only once no thread is at it. */
    void forEach(int count, IntConsumer task) {
        AtomicInteger next = new AtomicInteger();
        CompletableFuture<Boolean> outcome = new CompletableFuture<>();
        AtomicReference<@Nullable Throwable> failure = new AtomicReference<>();
        AtomicInteger left = new AtomicInteger(count);
        Runnable worker = () -> {
            for (int i = next.getAndIncrement(); i < count; i = next.getAndIncrement()) {
                try {
                    if (failure.get() == null) {
                        task.accept(i);
                    }
                } catch (RuntimeException | Error e) {
                    failure.compareAndSet(null, e);
                }
                if (left.decrementAndGet() == 0) {
                    outcome.complete(true);
                }
            }
        };
        // A helper that is busy with another transfer comes late and finds nothing left; nobody waits for it.
        for (int i = 0; i < Math.min(helpers, count - 1); i++) {
            pool().execute(worker);
        }
        worker.run();
        outcome.join();
        Throwable thrown = failure.get();
        if (thrown != null) {
            throw Failures.unchecked(thrown);
        }
    }

    private synchronized ExecutorService pool() {
        if (pool == null) {
            pool = Executors.newFixedThreadPool(helpers, body -> {
                Thread thread = Daemons.thread("copy", body);
                started.add(thread);
                return thread;
            });
        }
        return pool;
    }

    synchronized void close() {
        if (pool != null) {
            pool.shutdown();
            started.forEach(Daemons::join);
        }
    }
}
