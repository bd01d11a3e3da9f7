package dev.clockwise.profiling.internal.export;

import dev.clockwise.profiling.model.Finding;
import dev.clockwise.profiling.model.Stats;
import dev.clockwise.profiling.model.ThreadAccount;
import dev.clockwise.profiling.model.Timeline;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * What there is to show, in no format yet.
 *
 * @param notes sentences on what the figures cover
 * @param accounts shown as bars in HTML; the other formats have the same figures in a table
 * @param tables of which the first is the one that CSV holds
 */
public record Document(
        String title,
        List<String> notes,
        @Nullable List<Finding> findings,
        List<ThreadAccount> accounts,
        List<Table> tables,
        List<Chart> charts,
        @Nullable Timeline timeline) {

    /** Durations to plot: how many fell into each range, or how they went over time. */
    public record Chart(String title, boolean isHistogram, List<Double> nanos, List<Long> counts) {
        private static final int BINS = 48;

        /** Bins on a logarithmic scale, on which both a narrow peak and a long tail show. */
        public static Chart histogram(String title, Stats stats) {
            double low = Math.max(1, stats.minNanos());
            double span = Math.log(Math.max(low * 1.05, (double) stats.maxNanos()) / low);
            long[] counts = new long[BINS];
            for (Stats.Bucket bucket : stats.histogram()) {
                counts[(int) Math.min(BINS - 1, Math.log(Math.max(1, bucket.nanos() / low)) / span * BINS)] +=
                        bucket.count();
            }
            List<Double> edges = IntStream.rangeClosed(0, BINS)
                    .mapToObj(i -> low * Math.exp(span * i / BINS))
                    .toList();
            return new Chart(title, true, edges, Arrays.stream(counts).boxed().toList());
        }

        public static Chart series(String title, List<Double> nanos) {
            return new Chart(title, false, nanos, List.of());
        }
    }
}
