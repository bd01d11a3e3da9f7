package dev.clockwise.internal.transfer;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.clockwise.internal.util.Daemons;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The threads that help with a context's large transfers, started as they are needed. */
final class CopyThreads {
    private static final int CORES = Runtime.getRuntime().availableProcessors();
    /** More than this only queue up for the memory bus. */
    static final int PER_TRANSFER = Math.max(1, Math.min(12, CORES - 1));

    private static final int IN_ALL = Math.max(1, Math.min(14, CORES - 1));

    static final boolean ARE_MANY = PER_TRANSFER >= 3;
    private static final int BYTES_PER_THREAD = 256 << 10;

    private final List<Thread> started = new CopyOnWriteArrayList<>();
    private final BlockingQueue<Runnable> offers = new LinkedBlockingQueue<>();

    @GuardedBy("this")
    private @Nullable ExecutorService pool;

    @GuardedBy("this")
    private boolean closed;

    /** Each thread wakes two more, since waking them all would hold up the caller for longer than a chunk takes. */
    private record Offer(ExecutorService pool, Runnable task, int threads) implements Runnable {
        @Override
        public void run() {
            spread(pool, task, threads / 2);
            spread(pool, task, (threads - 1) / 2);
            task.run();
        }
    }

    /** Offers a task to several threads. One that is busy elsewhere comes late, so the task must be able to end without it. */
    synchronized void offer(Runnable task, long bytes) {
        if (closed) {
            return;
        }
        if (pool == null) {
            ThreadFactory factory = body -> {
                Thread thread = Daemons.thread("copy", body);
                started.add(thread);
                return thread;
            };
            // Only a thread that comes after its transfer has ended can find the pool closed.
            pool = new ThreadPoolExecutor(
                    IN_ALL, IN_ALL, 0, TimeUnit.SECONDS, offers, factory, new ThreadPoolExecutor.DiscardPolicy());
        }
        spread(pool, task, (int) Math.min(PER_TRANSFER, bytes / BYTES_PER_THREAD));
    }

    private static void spread(ExecutorService pool, Runnable task, int threads) {
        if (threads > 0) {
            pool.execute(new Offer(pool, task, threads));
        }
    }

    /** Takes back what no thread has come for, which would keep the host data alive for as long as all are busy. */
    void withdraw(Runnable task) {
        offers.removeIf(offer -> ((Offer) offer).task.equals(task));
    }

    synchronized void close() {
        closed = true;
        if (pool != null) {
            pool.shutdown();
            // By index, because a thread may have been starting another.
            for (int i = 0; i < started.size(); i++) {
                Daemons.join(started.get(i));
            }
        }
    }
}
