package dev.clockwise.internal.queue;

import dev.clockwise.internal.driver.DeviceSpec;
import java.time.Duration;
import java.util.concurrent.TimeUnit;

/** When a wait gives up. One with a time limit also gives up when its thread is interrupted. */
final class Deadline {
    static final Deadline NEVER = new Deadline(0, Long.MAX_VALUE);

    private final long start;
    private final long nanos;

    private Deadline(long start, long nanos) {
        this.start = start;
        this.nanos = nanos;
    }

    static Deadline after(Duration timeout) {
        return new Deadline(System.nanoTime(), Math.max(0, TimeUnit.NANOSECONDS.convert(timeout)));
    }

    long remainingNanos() {
        return this == NEVER ? nanos : nanos - (System.nanoTime() - start);
    }

    boolean isOver() {
        return this != NEVER && (remainingNanos() <= 0 || Thread.currentThread().isInterrupted());
    }

    /** A driver's own wait cannot time out or be interrupted. */
    boolean allowsWaitInDriver(DeviceSpec device) {
        return this == NEVER && device.quirks().allowsWaitInDriver();
    }

    /** Returns how a wait with a time limit ended, unless it was by an interrupt. */
    static boolean outcome(boolean inTime, Object waitedFor) throws InterruptedException {
        if (!inTime && Thread.interrupted()) {
            throw new InterruptedException("Interrupted while waiting for " + waitedFor);
        }
        return inTime;
    }
}
