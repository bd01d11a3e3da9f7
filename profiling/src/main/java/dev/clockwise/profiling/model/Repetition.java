package dev.clockwise.profiling.model;

import dev.clockwise.trace.Units;
import java.time.Duration;

/**
 * Work that was done again although its result was at hand: a build of the same source, or data that went to the host and
 * came back unchanged.
 *
 * @param subject the source's name, or the names of the two transfers
 * @param count how many times too often
 */
public record Repetition(String subject, long count, long nanos) {
    /** Returns both together. */
    public Repetition plus(Repetition other) {
        return new Repetition(subject, count + other.count, nanos + other.nanos);
    }

    @Override
    public String toString() {
        return subject + ": " + count + " x, " + Units.time(Duration.ofNanos(nanos));
    }
}
