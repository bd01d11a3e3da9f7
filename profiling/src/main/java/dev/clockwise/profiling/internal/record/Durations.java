package dev.clockwise.profiling.internal.record;

import static java.util.Objects.requireNonNull;

import dev.clockwise.profiling.model.Stats;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import org.HdrHistogram.Histogram;
import org.HdrHistogram.PackedHistogram;
import org.apache.commons.statistics.descriptive.LongVariance;
import org.jspecify.annotations.Nullable;

/** Collects durations for a {@link Stats}. */
public final class Durations {
    private static final int DIGITS = 3;

    /** Values wait until there are many, since making a histogram takes longer than the first launches to time. */
    private static final int MOST_WAITING = 256;

    private Batch current = new Batch(() -> Stats.EMPTY);
    private long total;

    public void add(long nanos) {
        add(nanos, 1);
    }

    /** Adds a duration that stands for several. Only the histogram and the count take the weight. */
    void add(long nanos, int weight) {
        total += nanos;
        current.add(nanos, weight);
    }

    long total() {
        return total;
    }

    /** Returns the statistics up to now, which may be worked out while more is added. */
    Supplier<Stats> freeze() {
        if (current.count > 0) {
            current = new Batch(current);
        }
        return current.earlier;
    }

    public Stats stats() {
        return freeze().get();
    }

    /** Returns the statistics of some durations, with the histogram that their weights give. */
    static Stats reweighted(Stats plain, Stats weighted) {
        List<Stats.Bucket> buckets = new ArrayList<>();
        long weight = 0;
        long given = 0;
        for (Stats.Bucket bucket : weighted.histogram()) {
            weight += bucket.count();
            long upTo = Math.round((double) weight / weighted.count() * plain.count());
            if (upTo > given) {
                buckets.add(new Stats.Bucket(bucket.nanos(), upTo - given));
            }
            given = upTo;
        }
        return new Stats(
                plain.count(),
                plain.minNanos(),
                plain.maxNanos(),
                plain.totalNanos(),
                plain.squaredDeviations(),
                buckets);
    }

    /** The durations since the last freeze. Once frozen, it stands for those before it too. */
    private static final class Batch implements Supplier<Stats> {
        private Supplier<Stats> earlier;
        private long[] waiting = new long[4];
        private int[] weights = new int[4];
        private int waitingCount;
        private @Nullable Histogram histogram;
        private @Nullable LongVariance variance;
        private long count;
        private long total;
        private long min = Long.MAX_VALUE;
        private long max;

        Batch(Supplier<Stats> earlier) {
            this.earlier = earlier;
        }

        void add(long nanos, int weight) {
            count += weight;
            total += nanos;
            min = Math.min(min, nanos);
            max = Math.max(max, nanos);
            if (waitingCount == MOST_WAITING) {
                absorb();
            } else if (waitingCount == waiting.length) {
                waiting = Arrays.copyOf(waiting, 4 * waitingCount);
                weights = Arrays.copyOf(weights, 4 * waitingCount);
            }
            weights[waitingCount] = weight;
            waiting[waitingCount++] = nanos;
        }

        private void absorb() {
            if (histogram == null || variance == null) {
                histogram = new PackedHistogram(DIGITS);
                variance = LongVariance.create();
            }
            for (int i = 0; i < waitingCount; i++) {
                histogram.recordValueWithCount(waiting[i], weights[i]);
                variance.accept(waiting[i]);
            }
            waitingCount = 0;
        }

        @Override
        public synchronized Stats get() {
            if (count > 0) {
                Stats all = earlier.get().plus(own());
                earlier = () -> all;
                count = 0;
                histogram = null;
            }
            return earlier.get();
        }

        private Stats own() {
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
}
