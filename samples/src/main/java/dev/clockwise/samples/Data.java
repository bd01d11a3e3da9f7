package dev.clockwise.samples;

import java.util.SplittableRandom;

/** Makes test data and checks results. */
public final class Data {
    private Data() {}

    /** Returns the same numbers from 0 to 1 for the same seed. */
    public static float[] random(int length, long seed) {
        SplittableRandom random = new SplittableRandom(seed);
        float[] values = new float[length];
        for (int i = 0; i < length; i++) {
            values[i] = random.nextFloat();
        }
        return values;
    }

    /** Throws unless the value is the expected one, but for rounding. */
    public static void check(String what, int index, double actual, double expected) {
        if (!(Math.abs(actual - expected) <= 1e-3 * Math.max(1, Math.abs(expected)))) {
            throw new IllegalStateException(what + " is wrong at " + index + ": " + actual + " instead of " + expected);
        }
    }
}
