package dev.clockwise.profiling.benchmark;

/**
 * A variation of a launch, timed in the same rounds as the launch itself.
 *
 * @param speedup the launch's time over the variation's
 * @param difference the first value that is not the same, or empty
 * @param change what to do to have this variation, or empty if it only shows where the time goes
 */
public record Experiment(Kind kind, String name, Estimate speedup, Output output, String difference, String change) {
    /** Separate runs of one program differ by as much, so a smaller gain is nothing to act on. */
    static final double MARGIN = 0.05;

    /** What was varied. */
    public enum Kind {
        /** Groups of another size, which run along the same dimension. */
        GROUP_SIZE,
        /** Groups that run along another dimension. */
        TRANSPOSED_GROUPS,
        SQUARE_GROUPS,
        RELAXED_ARITHMETIC,
        FLOATS_FOR_DOUBLES,
        /** Every atomic on global memory is made twice, which shows what they cost. */
        DOUBLED_ATOMICS,
        /** About a quarter of the work-items. */
        SMALLER_RANGE,
        COLD_CACHE
    }

    /** How all buffers and images compare with what the launch itself leaves in them. */
    public enum Output {
        /** Equal, or within the tolerance of {@link Benchmark#checking}. */
        SAME,
        /** Within 0.1%, or 0.001 for values below 1. */
        CLOSE,
        DIFFERENT,
        /** Not the same, but neither are two runs of the launch itself. */
        VARIES,
        /** The variation does only a part of the work. */
        NOT_COMPARED
    }

    boolean helps() {
        return !change.isEmpty() && output == Output.SAME && speedup.low() > 1 + MARGIN;
    }
}
