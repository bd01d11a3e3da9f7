package dev.clockwise.internal.run;

/** How long a thread that polls leaves between its polls. */
final class Polling {
    /** It does not sleep at first, because the system rounds the shortest sleep up to several times a short kernel's length. */
    static final long EAGER_NANOS = 100_000;

    private static final long SHORTEST_PAUSE_NANOS = 10_000;
    private static final long LONGEST_PAUSE_NANOS = 1_000_000;

    private Polling() {}

    /** Returns how long to sleep, so that a wait ends late by only a small share of its length. */
    static long pauseAfter(long waitedNanos) {
        return Math.max(SHORTEST_PAUSE_NANOS, Math.min(LONGEST_PAUSE_NANOS, waitedNanos / 32));
    }

    @SuppressWarnings("ThreadPriorityCheck") // what is waited for may need this core
    static void giveWay() {
        Thread.yield();
    }
}
