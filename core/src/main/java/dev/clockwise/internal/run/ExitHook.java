package dev.clockwise.internal.run;

import dev.clockwise.internal.util.Daemons;
import dev.clockwise.trace.DeviceType;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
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
    private static final Set<Engine> OPEN = new LinkedHashSet<>();

    private static @Nullable Thread hook;

    private ExitHook() {}

    static synchronized void watch(Engine engine) {
        OPEN.add(engine);
        if (hook == null) {
            Thread added = Daemons.thread("exit", ExitHook::run);
            unlessExiting(() -> Runtime.getRuntime().addShutdownHook(added));
            hook = added;
        }
    }

    static synchronized void forget(Engine engine) {
        OPEN.remove(engine);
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

    private static synchronized List<Engine> open() {
        return List.copyOf(OPEN);
    }

    private static void run() {
        long deadline = System.nanoTime() + PATIENCE.toNanos();
        for (Engine engine : open()) {
            if (engine.debug) {
                LOG.warn("A context was never closed. It holds:\n{}", String.join("\n", engine.openObjects()));
            }
            List<Ticket> markers = new ArrayList<>();
            AtomicBoolean marked = new AtomicBoolean();
            while (System.nanoTime() - deadline < 0
                    && !(marked.get()
                            && engine.builds.get() == 0
                            && markers.stream().allMatch(Ticket::poll))) {
                engine.runIfFree(() -> {
                    if (!marked.getAndSet(true)) {
                        mark(engine, markers);
                    }
                });
                LockSupport.parkNanos(1_000_000);
            }
        }
    }

    private static void mark(Engine engine, List<Ticket> markers) {
        for (Lane lane : engine.lanes) {
            if (lane.info().device().type() == DeviceType.CPU && !lane.queue.isIdle()) {
                markers.add(lane.issuer.issueNow(Marker.MARKER, false));
            }
        }
    }
}
