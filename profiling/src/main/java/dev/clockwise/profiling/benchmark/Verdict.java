package dev.clockwise.profiling.benchmark;

/** How a candidate stands to a baseline. */
public enum Verdict {
    /** The speed-up is beyond the margin, and its whole interval is above 1. */
    FASTER,
    /** The slow-down is beyond the margin, and the whole interval of the speed-up is below 1. */
    SLOWER,
    /** The whole interval lies within the margin. */
    SAME,
    /** None of these could be shown in the time given, or the candidate was disqualified. */
    INCONCLUSIVE;

    static Verdict of(Estimate speedup, double margin) {
        double most = 1 + margin;
        if (speedup.low() >= 1 / most && speedup.high() <= most) {
            return SAME;
        }
        if (speedup.low() > 1 && speedup.value() > most) {
            return FASTER;
        }
        return speedup.high() < 1 && speedup.value() < 1 / most ? SLOWER : INCONCLUSIVE;
    }
}
