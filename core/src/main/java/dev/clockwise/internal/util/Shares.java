package dev.clockwise.internal.util;

import java.util.Arrays;

/** Divides a length by weights. */
public final class Shares {
    private Shares() {}

    /** Returns where each share starts, then the length. Every share that is not empty starts at a multiple of the step. */
    public static long[] cuts(long length, long step, double... weights) {
        double total = Arrays.stream(weights).sum();
        if (!(total > 0) || !Double.isFinite(total) || Arrays.stream(weights).anyMatch(weight -> weight < 0)) {
            throw new IllegalArgumentException("Cannot split by " + Arrays.toString(weights)
                    + ": weights must be finite, not negative, and not all zero");
        }
        long[] cuts = new long[weights.length + 1];
        double before = 0;
        for (int i = 1; i < weights.length; i++) {
            before += weights[i - 1];
            cuts[i] = before >= total ? length : Math.min(length, Math.round(length * (before / total) / step) * step);
        }
        cuts[weights.length] = length;
        return cuts;
    }

    /** Returns the weights for equal shares. */
    public static double[] equal(int parts) {
        if (parts < 1) {
            throw new IllegalArgumentException("Cannot split into " + parts + " parts; give at least 1");
        }
        double[] weights = new double[parts];
        Arrays.fill(weights, 1);
        return weights;
    }
}
