package dev.clockwise.internal.transfer;

import dev.clockwise.internal.util.Daemons;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.jspecify.annotations.Nullable;

/** The threads that help with a context's large transfers, started as they are needed. */
final class CopyThreads {
    private static final int CORES = Runtime.getRuntime().availableProcessors();
    /** More than this only queue up for the memory bus. */
    private static final int PER_TRANSFER = Math.max(1, Math.min(12, CORES - 1));

    private static final int IN_ALL = Math.max(1, Math.min(14, CORES - 1));

    private final List<Thread> started = new CopyOnWriteArrayList<>();
    private @Nullable ExecutorService pool;

    /** Offers a task to several threads. One that is busy elsewhere comes late, so the task must be able to end without it. */
    synchronized void offer(Runnable task) {
        if (pool == null) {
            pool = Executors.newFixedThreadPool(IN_ALL, body -> {
                Thread thread = Daemons.thread("copy", body);
                started.add(thread);
                return thread;
            });
        }
        for (int i = 0; i < PER_TRANSFER; i++) {
            pool.execute(task);
        }
    }

    synchronized void close() {
        if (pool != null) {
            pool.shutdown();
            started.forEach(Daemons::join);
        }
    }
}
