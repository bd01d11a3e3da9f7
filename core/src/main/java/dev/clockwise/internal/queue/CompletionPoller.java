package dev.clockwise.internal.queue;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.clockwise.internal.context.NativeContext;
import dev.clockwise.internal.util.Polling;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;

/** The one thread of a context that asks the driver about commands on behalf of futures, held commands and parked threads. */
final class CompletionPoller extends Worker {
    /** With more to watch than this, the application is streaming, and constant polling would only keep it from the lock. */
    private static final int FEW = 16;

    private static final long LONGEST_PAUSE_NANOS = 10_000_000;

    private final Continuations continuations = new Continuations();
    private final ConcurrentLinkedQueue<Runnable> inbox = new ConcurrentLinkedQueue<>();
    private volatile long lastNews;

    @GuardedBy("context.lock")
    private final Set<Completion> watched = new HashSet<>();

    /** For each queue, how many of its commands are watched. */
    @GuardedBy("context.lock")
    private final Map<IssuedCommands, Integer> queues = new HashMap<>();

    CompletionPoller(NativeContext context) {
        super(context, "poller");
    }

    /** Sees to it that the completion ends with no further call. */
    void watch(Completion completion) {
        synchronized (context.lock) {
            if (completion.hasEnded() || !watched.add(completion)) {
                return;
            }
            if (context.isClosed()) {
                completion.abandon();
            } else if (completion instanceof Submission command) {
                queues.merge(command.issued, 1, Integer::sum);
                command.leftHost.then(this::pollSoon);
            }
            wake();
        }
    }

    private void pollSoon() {
        synchronized (context.lock) {
            if (watched.size() <= FEW) {
                lastNews = System.nanoTime();
            }
        }
        wake();
    }

    void forget(Completion completion) {
        synchronized (context.lock) {
            if (!watched.isEmpty() && watched.remove(completion) && completion instanceof Submission command) {
                queues.computeIfPresent(command.issued, (_, count) -> count == 1 ? null : count - 1);
                lastNews = System.nanoTime();
            }
        }
    }

    /** Runs a task on this thread with no lock held, which is how news passes between two contexts. */
    void post(Runnable task) {
        inbox.add(task);
        wake();
    }

    /** Has another thread complete a future. */
    void deliver(CompletableFuture<?> future, Runnable completion) {
        continuations.deliver(future, completion);
    }

    @Override
    long work() {
        for (Runnable task = inbox.poll(); task != null; task = inbox.poll()) {
            task.run();
        }
        if (context.hasStopped()) {
            abandonAll();
        }
        continuations.redeliverLate();
        List<IssuedCommands> busy = new ArrayList<>();
        boolean few;
        synchronized (context.lock) {
            busy.addAll(queues.keySet());
            few = watched.size() <= FEW;
        }
        busy.removeIf(IssuedCommands::isEmpty);
        if (busy.isEmpty() || context.hasStopped()) {
            return Milestone.WATCH_NANOS;
        }
        long start = System.nanoTime();
        busy.forEach(IssuedCommands::collectEnded);
        long now = System.nanoTime();
        if (few && now - lastNews < Polling.EAGER_NANOS) {
            Polling.giveWay();
            return 0;
        }
        // Never more than a small share of a core, however many events there are to ask about.
        return Math.max(Polling.pauseAfter(now - lastNews), Math.min(4 * (now - start), LONGEST_PAUSE_NANOS));
    }

    private void abandonAll() {
        synchronized (context.lock) {
            List.copyOf(watched).forEach(Completion::abandon);
        }
    }

    /** Ends the thread, and whatever is still watched. */
    void close() {
        stopAndJoin();
        abandonAll();
        continuations.close();
    }
}
