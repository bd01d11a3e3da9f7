package dev.clockwise.profiling.model;

import dev.clockwise.trace.Units;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * Statistics of a set of durations. Count, min, max, mean and standard deviation are exact, and percentiles are right to
 * 0.1%. All are zero for an empty set.
 *
 * @param squaredDeviations the sum of the squared distances from the mean, in nanoseconds squared
 * @param histogram by rising duration
 */
public record Stats(
        long count, long minNanos, long maxNanos, long totalNanos, double squaredDeviations, List<Bucket> histogram) {
    /** The statistics of nothing. */
    public static final Stats EMPTY = new Stats(0, 0, 0, 0, 0, List.of());

    /** How many durations were within 0.1% of one value. */
    public record Bucket(long nanos, long count) {
        @Override
        public String toString() {
            return count + " x " + Units.time(Duration.ofNanos(nanos));
        }
    }

    public Stats {
        histogram = List.copyOf(histogram);
        if ((minNanos | totalNanos) < 0
                || minNanos > maxNanos
                || histogram.stream().anyMatch(bucket -> (bucket.nanos | bucket.count) < 0)
                || histogram.stream().mapToLong(Bucket::count).sum() != count) {
            throw new IllegalArgumentException("the count, minimum, maximum and histogram of a statistic do not agree");
        }
    }

    /** Returns the shortest. */
    public Duration min() {
        return Duration.ofNanos(minNanos);
    }

    /** Returns the longest. */
    public Duration max() {
        return Duration.ofNanos(maxNanos);
    }

    /** Returns the sum. */
    public Duration total() {
        return Duration.ofNanos(totalNanos);
    }

    /** Returns the average. */
    public Duration mean() {
        return Duration.ofNanos(Math.round(meanNanos()));
    }

    /** Returns the sample standard deviation. */
    public Duration standardDeviation() {
        return Duration.ofNanos(count < 2 ? 0 : Math.round(Math.sqrt(squaredDeviations / (count - 1))));
    }

    /** Returns the duration that {@code percent} of all, from 0 to 100, were at or below. */
    public Duration percentile(double percent) {
        if (!(percent >= 0 && percent <= 100)) {
            throw new IllegalArgumentException("A percentile is from 0 to 100, not " + percent);
        }
        long rank = (long) Math.ceil(percent * count / 100);
        if (rank <= 1 || rank >= count) {
            return rank <= 1 ? min() : max();
        }
        for (Bucket bucket : histogram) {
            rank -= bucket.count;
            if (rank <= 0) {
                return Duration.ofNanos(Math.max(minNanos, Math.min(maxNanos, bucket.nanos)));
            }
        }
        return max();
    }

    /** Returns the statistics of both sets together. */
    public Stats plus(Stats other) {
        if (count == 0 || other.count == 0) {
            return count == 0 ? other : this;
        }
        Map<Long, Long> counts = new TreeMap<>();
        Stream.concat(histogram.stream(), other.histogram.stream())
                .forEach(b -> counts.merge(b.nanos, b.count, Long::sum));
        double shift = meanNanos() - other.meanNanos();
        return new Stats(
                count + other.count,
                Math.min(minNanos, other.minNanos),
                Math.max(maxNanos, other.maxNanos),
                totalNanos + other.totalNanos,
                squaredDeviations
                        + other.squaredDeviations
                        + shift * shift * count / (count + other.count) * other.count,
                counts.entrySet().stream()
                        .map(entry -> new Bucket(entry.getKey(), entry.getValue()))
                        .toList());
    }

    private double meanNanos() {
        return count == 0 ? 0 : (double) totalNanos / count;
    }

    @Override
    public String toString() {
        return count + " x, min " + Units.time(min()) + ", mean " + Units.time(mean()) + ", max " + Units.time(max());
    }
}
