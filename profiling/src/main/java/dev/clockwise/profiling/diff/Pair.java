package dev.clockwise.profiling.diff;

import dev.clockwise.profiling.Report;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import org.apache.commons.statistics.descriptive.Median;

/** One figure, as each process of each side had it. */
final class Pair {
    /** Counts and sizes that differ by less are the same amount of work. */
    private static final double SAME_WORK = 1.1;

    final double[] before;
    final double[] after;

    <T> Pair(List<T> before, List<T> after, ToDoubleFunction<T> figure) {
        this.before = before.stream().mapToDouble(figure).toArray();
        this.after = after.stream().mapToDouble(figure).toArray();
    }

    static Pair of(Sides sides, Function<Report, Long> figure) {
        return new Pair(sides.before(), sides.after(), report -> (double) figure.apply(report));
    }

    long medianBefore() {
        return median(before);
    }

    long medianAfter() {
        return median(after);
    }

    /** Returns before over after. */
    double ratio() {
        return (double) Math.max(1, medianBefore()) / Math.max(1, medianAfter());
    }

    long distance() {
        return Math.abs(medianBefore() - medianAfter());
    }

    /** Returns whether an amount of work is larger in every process of one side than in any of the other. */
    boolean differs() {
        return exceeds(before, after) || exceeds(after, before);
    }

    private static boolean exceeds(double[] more, double[] less) {
        return Arrays.stream(more).min().orElse(0)
                > SAME_WORK * Arrays.stream(less).max().orElse(0);
    }

    private static long median(double[] values) {
        return values.length == 0
                ? 0
                : Math.round(Median.withDefaults().withCopy(true).evaluate(values));
    }
}
