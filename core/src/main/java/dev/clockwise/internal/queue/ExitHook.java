package dev.clockwise.internal.queue;

import dev.clockwise.internal.util.Daemons;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps the JVM from exiting while a CPU driver is at work, for a few seconds at most. Exit destroys the compiler's static
 * objects under the threads that use them.
 */
final class ExitHook {
    private static final Logger LOG = LoggerFactory.getLogger(ExitHook.class);
    private static final Duration PATIENCE = Duration.ofSeconds(5);
    private static final Set<ContextQueues> OPEN = new LinkedHashSet<>();

    private static @Nullable Thread hook;

    private ExitHook() {}

    static synchronized void watch(ContextQueues queues) {
        OPEN.add(queues);
        if (hook == null) {
            Thread added = Daemons.thread("exit", ExitHook::run);
            unlessExiting(() -> Runtime.getRuntime().addShutdownHook(added));
            hook = added;
        }
    }

    static synchronized void forget(ContextQueues queues) {
        OPEN.remove(queues);
        Thread removed = hook;
        if (OPEN.isEmpty() && removed != null) {
            // A hook would keep this class loader alive.
            unlessExiting(() -> Runtime.getRuntime().removeShutdownHook(removed));
            hook = null;
        }
    }

    private static void unlessExiting(Runnable change) {
        try {
            change.run();
        } catch (IllegalStateException e) {
            LOG.trace("The JVM is already exiting", e);
        }
    }

    private static synchronized List<ContextQueues> open() {
        return List.copyOf(OPEN);
    }

    /** The work is another thread's, since a driver call may be holding a context's lock for good. */
    private static void run() {
        Thread waiting = Daemons.thread("exit", ExitHook::awaitWork);
        waiting.start();
        try {
            waiting.join(PATIENCE);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private static void awaitWork() {
        Deadline deadline = Deadline.after(PATIENCE);
        for (ContextQueues queues : open()) {
            if (queues.context.isDebugging()) {
                LOG.warn("A context was never closed. It holds:\n{}", String.join("\n", queues.context.openObjects()));
            }
            queues.awaitCpuWork(deadline);
        }
    }
}
