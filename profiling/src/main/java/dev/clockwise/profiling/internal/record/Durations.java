package dev.clockwise.profiling.internal.record;

import static java.util.Objects.requireNonNull;

import dev.clockwise.profiling.model.Stats;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.HdrHistogram.Histogram;
import org.HdrHistogram.PackedHistogram;
import org.apache.commons.statistics.descriptive.LongVariance;
import org.jspecify.annotations.Nullable;

/** Collects durations for a {@link Stats}. */
public final class Durations {
    private static final int DIGITS = 3;

    /** Values wait here until there are many, since making a histogram would take longer than the first launches that it is to time. */
    private static final int MOST_WAITING = 256;

    private long[] waiting = new long[4];
    private int waitingCount;
    private @Nullable Histogram histogram;
    private @Nullable LongVariance variance;
    private long count;
    private long total;
    private long min = Long.MAX_VALUE;
    private long max;

    public void add(long nanos) {
        count++;
        total += nanos;
        min = Math.min(min, nanos);
        max = Math.max(max, nanos);
        if (waitingCount == MOST_WAITING) {
            absorb();
        } else if (waitingCount == waiting.length) {
            waiting = Arrays.copyOf(waiting, 4 * waitingCount);
        }
        waiting[waitingCount++] = nanos;
    }

    private void absorb() {
        if (histogram == null || variance == null) {
            histogram = new PackedHistogram(DIGITS);
            variance = LongVariance.create();
        }
        for (int i = 0; i < waitingCount; i++) {
            histogram.recordValue(waiting[i]);
            variance.accept(waiting[i]);
        }
        waitingCount = 0;
    }

    long total() {
        return total;
    }

    public Stats stats() {
        if (count == 0) {
            return Stats.EMPTY;
        }
        absorb();
        Histogram histogram = requireNonNull(this.histogram);
        List<Stats.Bucket> buckets = new ArrayList<>();
        histogram
                .recordedValues()
                .forEach(bucket -> buckets.add(new Stats.Bucket(
                        histogram.medianEquivalentValue(bucket.getValueIteratedTo()),
                        bucket.getCountAtValueIteratedTo())));
        return new Stats(count, min, max, total, requireNonNull(variance).getAsDouble() * (count - 1), buckets);
    }
}
