package dev.clockwise.profiling.benchmark;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.LongSupplier;

/** The times of one subject, taken in bursts. */
final class Series {
    /** A burst is short, so that the variants of one round meet the same conditions. */
    private static final double BURST_NANOS = 1_000_000;

    /** A step of the clock up to this share of a time is well within the margin of a verdict. */
    private static final double HARMLESS_STEP = 0.006;

    private static final int MAX_BURST = 32;
    private static final int SETTLING_BURSTS = 5;
    private static final double SETTLED = 0.99;

    private final Subject subject;
    private double[] samples = new double[256];
    private int count;
    private final List<Double> medians = new ArrayList<>();
    private int burstSize = 1;

    Series(Subject subject) {
        this.subject = subject;
    }

    /** Runs the subject until its times have stopped falling, for at least and at most the given times. */
    void warmUp(LongSupplier clock, long leastNanos, long mostNanos) {
        long start = clock.getAsLong();
        List<Double> seen = new ArrayList<>();
        long elapsed;
        do {
            long before = clock.getAsLong();
            double median = Statistics.median(subject.burst(burstSize));
            // A set-up or the emptying of caches can take far longer than what is timed.
            double cost = Math.max(median, (double) (clock.getAsLong() - before) / burstSize / 2);
            seen.add(median);
            burstSize = (int) Math.max(1, Math.min(MAX_BURST, BURST_NANOS / cost));
            elapsed = clock.getAsLong() - start;
        } while (elapsed < mostNanos && (elapsed < leastNanos || !hasSettled(seen)));
    }

    private static boolean hasSettled(List<Double> seen) {
        int size = seen.size();
        int span = Math.max(SETTLING_BURSTS, size / 4);
        return size >= 2 * span
                && Statistics.median(Statistics.toArray(seen.subList(size - span, size)))
                        >= SETTLED * Statistics.median(Statistics.toArray(seen.subList(size - 2 * span, size - span)));
    }

    void takeBurst() {
        double[] burst = subject.burst(burstSize);
        if (count + burst.length > samples.length) {
            samples = Arrays.copyOf(samples, 2 * samples.length);
        }
        System.arraycopy(burst, 0, samples, count, burst.length);
        count += burst.length;
        medians.add(Statistics.median(burst));
    }

    /** Returns the share by which its median may be off, which is a little over half a step of the clock. */
    double coarseness() {
        double step = subject.stepNanos() / Statistics.median(burstMedians());
        return step > HARMLESS_STEP ? 0.6 * step : 0;
    }

    int bursts() {
        return medians.size();
    }

    double[] samples() {
        return Arrays.copyOf(samples, count);
    }

    double[] burstMedians() {
        return Statistics.toArray(medians);
    }
}
