package dev.clockwise.profiling.internal.export;

import dev.clockwise.profiling.model.Stats;
import java.util.Arrays;
import java.util.List;

/** Something for the page to plot. */
public sealed interface Chart {
    String title();

    /** Returns what a reader must know of it, such as what it leaves out. The page adds the scale. */
    String caption();

    /** How many durations fell into each of some bins, which are equally wide on a logarithmic scale. */
    record Histogram(String title, String caption, double lowNanos, double highNanos, List<Long> counts)
            implements Chart {
        private static final int BINS = 48;

        /** On a logarithmic scale both a narrow peak and a long tail show. */
        public static Histogram of(String title, String caption, Stats stats) {
            double low = Math.max(1, stats.minNanos());
            double high = Math.max(low * 1.05, (double) stats.maxNanos());
            long[] counts = new long[BINS];
            for (Stats.Bucket bucket : stats.histogram()) {
                double place = Math.log(Math.max(1, bucket.nanos() / low)) / Math.log(high / low);
                counts[(int) Math.min(BINS - 1, place * BINS)] += bucket.count();
            }
            String zeros = stats.count() > 0 && stats.minNanos() == 0 ? " Times of 0 are in the first bar." : "";
            return new Histogram(
                    title,
                    caption + zeros,
                    low,
                    high,
                    Arrays.stream(counts).boxed().toList());
        }
    }

    /** Durations in the order in which they were taken. */
    record Series(String title, String caption, List<Double> nanos) implements Chart {}

    /**
     * Values with a range around each, on one logarithmic scale.
     *
     * @param unit times, or else ratios, which get a line at 1
     * @param margin the share around 1 to shade, or 0
     */
    record Ranges(String title, String caption, Table.Unit unit, double margin, List<Group> groups) implements Chart {}

    /** Ranges that belong together, under a heading that may be empty. */
    record Group(String heading, List<Range> ranges) {}

    /** One line of {@link Ranges}; those that lead are set off. */
    record Range(String label, double value, double low, double high, boolean leads) {}
}
