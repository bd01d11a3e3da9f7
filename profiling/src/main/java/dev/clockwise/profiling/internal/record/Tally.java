package dev.clockwise.profiling.internal.record;

import java.util.Arrays;
import java.util.function.LongBinaryOperator;

/** A sum, or an extreme, for each slice of a run. The slices double in length as the run outgrows them. */
final class Tally {
    static final int SLICES = 32;

    /** About a millisecond. */
    private static final int FINEST_SHIFT = 20;

    private final long origin;
    private final LongBinaryOperator combine;
    private final long none;
    private final long[] slices = new long[SLICES];
    private int shift = FINEST_SHIFT;

    Tally(long origin) {
        this(origin, Long::sum, 0);
    }

    Tally(long origin, LongBinaryOperator combine, long none) {
        this.origin = origin;
        this.combine = combine;
        this.none = none;
        Arrays.fill(slices, none);
    }

    /** Returns the binary logarithm of the slices' length, for a run of that length. */
    static int shiftFor(long nanos) {
        return Math.max(FINEST_SHIFT, Long.SIZE - Long.numberOfLeadingZeros(Math.max(0, nanos) / SLICES));
    }

    void add(long time, long value) {
        long since = Math.max(0, time - origin);
        for (; since >> shift >= SLICES; shift++) {
            for (int i = 0; i < SLICES; i++) {
                slices[i] = 2 * i < SLICES ? combine.applyAsLong(slices[2 * i], slices[2 * i + 1]) : none;
            }
        }
        int slice = (int) (since >> shift);
        slices[slice] = combine.applyAsLong(slices[slice], value);
    }

    /** Adds to each slice what {@code value} makes of its part of a time. */
    void add(long start, long end, LongBinaryOperator value) {
        add(end, none);
        for (long from = start; from < end; ) {
            long to = Math.min(end, origin + (((Math.max(0, from - origin) >> shift) + 1) << shift));
            add(from, value.applyAsLong(from, to));
            from = to;
        }
    }

    void addLength(long start, long end) {
        add(start, end, (from, to) -> to - from);
    }

    long total() {
        long all = none;
        for (long slice : slices) {
            all = combine.applyAsLong(all, slice);
        }
        return all;
    }

    /** Returns the value of one slice of a run whose slices have that length. */
    long in(int slice, int runShift) {
        long value = none;
        for (int i = 0; i < SLICES; i++) {
            if (Math.min(SLICES - 1, ((long) i << shift) >> runShift) == slice) {
                value = combine.applyAsLong(value, slices[i]);
            }
        }
        return value;
    }

    Tally copy() {
        Tally copy = new Tally(origin, combine, none);
        System.arraycopy(slices, 0, copy.slices, 0, SLICES);
        copy.shift = shift;
        return copy;
    }
}
