package dev.clockwise.profiling.model;

import dev.clockwise.trace.Units;
import java.time.Duration;

/** The host time of an OpenCL function, or of a named region of the application's code. */
public record HostStats(String name, long count, long totalNanos, long minNanos, long maxNanos) {
    /** Returns the sum. */
    public Duration total() {
        return Duration.ofNanos(totalNanos);
    }

    /** Returns the average. */
    public Duration mean() {
        return Duration.ofNanos(totalNanos / Math.max(1, count));
    }

    HostStats plus(HostStats other) {
        return new HostStats(
                name,
                count + other.count,
                totalNanos + other.totalNanos,
                Math.min(minNanos, other.minNanos),
                Math.max(maxNanos, other.maxNanos));
    }

    @Override
    public String toString() {
        return name + ": " + count + " x, " + Units.time(total()) + " in all";
    }
}
