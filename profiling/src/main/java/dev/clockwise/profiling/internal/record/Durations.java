package dev.clockwise.profiling.internal.record;

import dev.clockwise.profiling.model.Stats;
import java.util.ArrayList;
import java.util.List;
import org.HdrHistogram.Histogram;
import org.HdrHistogram.PackedHistogram;
import org.apache.commons.statistics.descriptive.LongVariance;

/** Collects durations for a {@link Stats}. */
public final class Durations {
    private static final int DIGITS = 3;

    private final LongVariance variance = LongVariance.create();
    private final Histogram histogram = new PackedHistogram(DIGITS);
    private long count;
    private long total;
    private long min = Long.MAX_VALUE;
    private long max;

    public void add(long nanos) {
        count++;
        total += nanos;
        min = Math.min(min, nanos);
        max = Math.max(max, nanos);
        variance.accept(nanos);
        histogram.recordValue(nanos);
    }

    long total() {
        return total;
    }

    public Stats stats() {
        if (count == 0) {
            return Stats.EMPTY;
        }
        List<Stats.Bucket> buckets = new ArrayList<>();
        histogram
                .recordedValues()
                .forEach(bucket -> buckets.add(new Stats.Bucket(
                        histogram.medianEquivalentValue(bucket.getValueIteratedTo()),
                        bucket.getCountAtValueIteratedTo())));
        return new Stats(count, min, max, total, variance.getAsDouble() * (count - 1), buckets);
    }
}
