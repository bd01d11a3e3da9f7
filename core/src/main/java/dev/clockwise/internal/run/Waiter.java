package dev.clockwise.internal.run;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/** Completes futures. One thread polls the queues that have any; continuations run on others, where they may block. */
final class Waiter {
    /** A thread that has waited for one future is likely to make another, and is then spared waking the waiter. */
    private static final long LINGER_NANOS = 200_000;

    private final Engine engine;
    private final Condition work;
    private final Map<Ticket, List<Watcher>> watchers = new HashMap<>();
    private final Map<Boolean, ExecutorService> pools = new HashMap<>();
    private boolean hasThread;
    private long waitingSince;
    private long lingersUntil = System.nanoTime();

    /** What to run off the lock once a ticket is done, unless a thread attends to it at that moment. */
    record Watcher(boolean isRelay, Runnable completion, BooleanSupplier isAttended) {}

    Waiter(Engine engine) {
        this.engine = engine;
        this.work = engine.newCondition();
    }

    void watch(Ticket ticket, Watcher watcher) {
        watchers.computeIfAbsent(ticket, key -> new ArrayList<>(1)).add(watcher);
        Lane lane = ticket.lane;
        if (lane == null) {
            return;
        }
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

    void deliver(Ticket ticket) {
        List<Watcher> waiting = watchers.isEmpty() ? null : watchers.remove(ticket);
        if (waiting == null) {
            return;
        }
        if (ticket.lane != null) {
            ticket.lane.watched -= waiting.size();
        }
        waitingSince = System.nanoTime();
        for (Watcher watcher : waiting) {
            if (watcher.isAttended.getAsBoolean()) {
                lingersUntil = waitingSince + LINGER_NANOS;
            } else {
                pools.computeIfAbsent(watcher.isRelay, Waiter::newPool).execute(watcher.completion);
            }
        }
    }

    /** A fork-join pool adds threads for continuations that wait on other futures. */
    private static ExecutorService newPool(boolean forRelays) {
        return new ForkJoinPool(
                forRelays ? 1 : Math.max(4, Runtime.getRuntime().availableProcessors()),
                pool -> {
                    var thread = ForkJoinPool.defaultForkJoinWorkerThreadFactory.newThread(pool);
                    thread.setName("clockwise-continuation");
                    return thread;
                },
                null,
                true);
    }

    private void run() {
        while (true) {
            engine.awaitUntil(
                    work,
                    () -> engine.isClosed()
                            || isLingering()
                            || engine.lanes.stream().anyMatch(Waiter::needsPolling));
            if (engine.isClosed()) {
                return;
            }
            long start = System.nanoTime();
            engine.lanes.stream()
                    .filter(lane -> needsPolling(lane) && lane.joiners.get() == 0)
                    .forEach(Lane::poll);
            long now = System.nanoTime();
            // Never more than a small share of the time with the lock, however many events there are to ask about.
            long pause = Math.max(Polling.pauseAfter(now - waitingSince), Math.min(4 * (now - start), 10_000_000));
            // Beside a stream of commands or a thread that polls for itself, frequent polls would only keep that from
            // the lock.
            boolean eager = now - waitingSince < Polling.EAGER_NANOS
                    && !isLingering()
                    && engine.lanes.stream().noneMatch(lane -> lane.queue.isStreaming() || lane.joiners.get() > 0);
            engine.unlock();
            if (eager) {
                Polling.giveWay();
                engine.lock();
            } else {
                LockSupport.parkNanos(pause);
                engine.lockAtLeisure();
            }
        }
    }

    private boolean isLingering() {
        return System.nanoTime() - lingersUntil < 0;
    }

    private static boolean needsPolling(Lane lane) {
        return lane.watched > 0 && !lane.inFlight.isEmpty();
    }

    void close() {
        work.signal();
        // Not awaited: the caller may be one of the continuations.
        pools.values().forEach(ExecutorService::shutdown);
    }
}
