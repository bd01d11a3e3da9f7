package dev.clockwise.profiling.diff;

import dev.clockwise.profiling.benchmark.Estimate;

/**
 * How a command, a part of the time account or the wall time differs between two sides.
 *
 * @param kind what a command does, such as {@code kernel} or {@code read}; empty for host time
 * @param speedup the time before over the time after, with the interval that noise leaves possible; NaN if it was not judged
 * @param note what else a reader must know of the verdict, or empty
 */
public record Change(
        String name, String kind, Figures before, Figures after, Estimate speedup, Verdict verdict, String note) {
    /** What can be said of it. */
    public enum Verdict {
        /** It takes less time, by more than noise explains. */
        FASTER,
        /** It takes more time, by more than noise explains. */
        SLOWER,
        /** There were more commands, and nothing shows that each takes another time. */
        MORE_WORK,
        /** There were fewer commands, and nothing shows that each takes another time. */
        LESS_WORK,
        /** The command ran only after. */
        ADDED,
        /** The command ran only before. */
        REMOVED,
        /** No change was shown. One within the speed-up's interval may still exist. */
        WITHIN_NOISE,
        /** The reports cannot tell, and the note says why. */
        NOT_JUDGED;

        /** Returns whether it says that something changed. */
        public boolean isChange() {
            return this != WITHIN_NOISE && this != NOT_JUDGED;
        }
    }

    /**
     * One side's figures, each the median over its reports.
     *
     * @param count how often a command ran, or for host time how many commands it was spent on
     * @param nanos the time that is judged: the median run of a command, or all of a host time
     */
    public record Figures(long count, long nanos, long totalNanos) {
        public Figures {
            if ((count | nanos | totalNanos) < 0) {
                throw new IllegalArgumentException("a count or a time is negative");
            }
        }
    }

    @Override
    public String toString() {
        return name + ": " + verdict + (Double.isNaN(speedup.value()) ? "" : ", speed-up " + speedup)
                + (note.isEmpty() ? "" : "; " + note);
    }
}
