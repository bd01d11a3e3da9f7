package dev.clockwise.trace;

import java.time.Duration;

/**
 * The four timestamps of a command, in nanoseconds of its device's clock. That clock has its own origin, so compare
 * them with each other and not with {@link System#nanoTime()}.
 *
 * @param queued when the driver took the command
 * @param submitted when the driver passed it to the device
 * @param started when the device began it
 * @param ended when the device finished it
 */
public record Timing(long queued, long submitted, long started, long ended) {
    /** Returns how long the device ran the command. */
    public Duration execution() {
        return Duration.ofNanos(ended - started);
    }

    /** Returns the time from queued to submitted. */
    public Duration queueDelay() {
        return Duration.ofNanos(submitted - queued);
    }

    /** Returns the time from submitted to started. */
    public Duration startDelay() {
        return Duration.ofNanos(started - submitted);
    }

    /** Returns the timing that covers both this one and another of the same device. */
    public Timing span(Timing other) {
        return new Timing(
                Math.min(queued, other.queued),
                Math.min(submitted, other.submitted),
                Math.min(started, other.started),
                Math.max(ended, other.ended));
    }

    @Override
    public String toString() {
        return "ran " + Units.time(execution()) + " (queued for " + Units.time(queueDelay()) + ", submitted for "
                + Units.time(startDelay()) + ")";
    }
}
