package dev.clockwise.profiling.model;

import dev.clockwise.trace.Units;
import java.time.Duration;

/**
 * Work that was done again although its result was at hand: a build of the same source, data that went to the host and came back
 * unchanged, or an upload of the same data.
 *
 * @param subject the source's name, or the names of the transfers
 * @param count how many times too often
 * @param site the line of the application's code that did it, or empty
 */
public record Repetition(String subject, long count, long nanos, String site) {
    /** Returns both together. */
    public Repetition plus(Repetition other) {
        return new Repetition(
                subject, count + other.count, nanos + other.nanos, nanos >= other.nanos ? site : other.site);
    }

    @Override
    public String toString() {
        return subject + ": " + count + " x, " + Units.time(Duration.ofNanos(nanos));
    }
}
