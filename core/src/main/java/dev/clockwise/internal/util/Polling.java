package dev.clockwise.internal.util;

import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/** Waits for what gives no signal, sleeping ever longer between looks. */
public final class Polling {
    /** How long a wait does not sleep. The shortest sleep takes 50 µs or more, and on Windows up to 12 ms. */
    public static final long EAGER_NANOS = System.getProperty("os.name").startsWith("Windows") ? 12_000_000 : 100_000;

    private static final long SHORTEST_PAUSE_NANOS = 10_000;
    private static final long LONGEST_PAUSE_NANOS = 1_000_000;

    private Polling() {}

    /** Returns how long to sleep, so that a wait ends late by only a small share of its length. */
    public static long pauseAfter(long waitedNanos) {
        return Math.clamp(waitedNanos / 32, SHORTEST_PAUSE_NANOS, LONGEST_PAUSE_NANOS);
    }

    /** Returns once the condition holds. An interrupt is kept for the caller. */
    public static void until(BooleanSupplier condition) {
        long start = System.nanoTime();
        boolean interrupted = false;
        while (!condition.getAsBoolean()) {
            long waited = System.nanoTime() - start;
            if (waited < EAGER_NANOS) {
                giveWay();
            } else {
                interrupted |= Thread.interrupted();
                LockSupport.parkNanos(pauseAfter(waited));
            }
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    @SuppressWarnings("ThreadPriorityCheck") // what is waited for may need this core
    public static void giveWay() {
        Thread.yield();
    }
}
