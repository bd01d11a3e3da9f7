package dev.clockwise.profiling.diff;

import dev.clockwise.profiling.model.Finding;

/**
 * A kind of finding that at least one of the compared reports has.
 *
 * @param reportsBefore how many of the earlier reports have it
 * @param reportsAfter how many of the later reports have it
 * @param stakeBeforeNanos the median time at stake in those earlier reports, or 0
 * @param stakeAfterNanos the median time at stake in those later reports, or 0
 * @param cause as the last report that has it tells it
 */
public record FindingChange(
        Finding.Kind kind,
        Status status,
        int reportsBefore,
        int reportsAfter,
        long stakeBeforeNanos,
        long stakeAfterNanos,
        String cause) {
    /** What became of it. */
    public enum Status {
        CAME,
        WENT,
        /** Only some of the reports have it, and noise or sampling may be why. */
        UNCLEAR,
        STAYED
    }

    @Override
    public String toString() {
        return kind + ": " + status;
    }
}
