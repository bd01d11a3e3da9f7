package dev.clockwise.profiling.benchmark;

import java.math.BigInteger;
import java.util.NavigableSet;
import java.util.TreeSet;

/**
 * Finds the step of a device's clock from the durations that it gives, since drivers misstate it. A step that is no whole
 * number, such as Intel's 83.3 ns, leaves them without a common divisor, and shows only in the gaps between them.
 */
final class ClockStep {
    /** Durations that differ by no more are the same number of steps, rounded differently. */
    private static final long ROUNDING_NANOS = 2;

    private static final int MOST_KEPT = 512;

    private final NavigableSet<Long> seen = new TreeSet<>();
    private long divisor;
    private long smallestGap = Long.MAX_VALUE;

    void add(long nanos) {
        divisor = BigInteger.valueOf(nanos).gcd(BigInteger.valueOf(divisor)).longValue();
        Long above = seen.higher(nanos + ROUNDING_NANOS);
        Long below = seen.lower(nanos - ROUNDING_NANOS);
        smallestGap = Math.min(smallestGap, above == null ? Long.MAX_VALUE : above - nanos);
        smallestGap = Math.min(smallestGap, below == null ? Long.MAX_VALUE : nanos - below);
        if (seen.size() < MOST_KEPT) {
            seen.add(nanos);
        }
    }

    /** Returns the step that is certain: every duration is a multiple of it. */
    long divisor() {
        return Math.max(1, divisor);
    }

    /** Returns the largest step that the durations leave possible, as far as they vary at all. */
    long atMost() {
        return seen.isEmpty() || smallestGap > seen.first() ? divisor() : smallestGap;
    }
}
