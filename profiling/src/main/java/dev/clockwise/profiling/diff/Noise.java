package dev.clockwise.profiling.diff;

import dev.clockwise.profiling.benchmark.Estimate;
import dev.clockwise.profiling.diff.Change.Verdict;
import dev.clockwise.profiling.model.Stats;
import java.util.Arrays;
import java.util.List;
import org.apache.commons.statistics.descriptive.Variance;
import org.apache.commons.statistics.distribution.NormalDistribution;
import org.apache.commons.statistics.distribution.TDistribution;

/** The interval of a speed-up between separate processes. Errors are natural logarithms of factors. */
final class Noise {
    static final Estimate UNKNOWN = new Estimate(Double.NaN, Double.NaN, Double.NaN);

    private static final double RISK = 0.01;
    private static final double DEVIATIONS = NormalDistribution.of(0, 1).inverseSurvivalProbability(RISK / 2);
    /** The two sides ran at different times, so processes that agree among themselves may still share a drift. */
    private static final double DRIFT = 1.1;

    private Noise() {}

    /** Returns Welch's interval, from how the processes of each side differ. */
    static Estimate measured(Pair times) {
        double before = varianceOfMean(times.before);
        double after = varianceOfMean(times.after);
        double error = Math.log(DRIFT);
        if (before + after > 0) {
            double share = before / (before + after);
            double freedom = 1
                    / (share * share / (times.before.length - 1)
                            + (1 - share) * (1 - share) / (times.after.length - 1));
            error += TDistribution.of(freedom).inverseSurvivalProbability(RISK / 2) * Math.sqrt(before + after);
        }
        double centre = Math.exp(meanOfLogs(times.before) - meanOfLogs(times.after));
        return covering(around(times.ratio(), 0, 0), around(centre, error, error));
    }

    /** Returns an interval for processes too few to show their spread, which is taken to be up to a factor. */
    static Estimate assumed(Pair times, double factor) {
        return assumed(times, times, times, factor);
    }

    /** Does the same for a quantile of a command's runs, which each process knows only as well as its own runs agree. */
    static Estimate assumed(List<Stats> before, List<Stats> after, double quantile, double factor) {
        return assumed(
                quantiles(before, after, quantile, 0),
                quantiles(before, after, quantile, -DEVIATIONS),
                quantiles(before, after, quantile, DEVIATIONS),
                factor);
    }

    /** The interval holds that of every pair of an earlier and a later process. */
    private static Estimate assumed(Pair times, Pair lows, Pair highs, double factor) {
        Estimate all = around(times.ratio(), 0, 0);
        for (int b = 0; b < times.before.length; b++) {
            for (int a = 0; a < times.after.length; a++) {
                double centre = log(times.before[b]) - log(times.after[a]);
                double below = centre - (log(lows.before[b]) - log(highs.after[a]));
                double above = log(highs.before[b]) - log(lows.after[a]) - centre;
                all = covering(
                        all,
                        around(
                                Math.exp(centre),
                                Math.hypot(Math.log(factor), below),
                                Math.hypot(Math.log(factor), above)));
            }
        }
        return all;
    }

    /** Returns a quantile of each process's runs, moved by some standard deviations of its rank. */
    static Pair quantiles(List<Stats> before, List<Stats> after, double quantile, double deviations) {
        return new Pair(before, after, runs -> {
            double shift = deviations * Math.sqrt(quantile * (1 - quantile) / Math.max(1, runs.count()));
            return (double)
                    runs.percentile(100 * Math.clamp(quantile + shift, 0, 1)).toNanos();
        });
    }

    /** Returns the first estimate, with an interval that holds the second's too. */
    static Estimate covering(Estimate first, Estimate second) {
        return new Estimate(first.value(), Math.min(first.low(), second.low()), Math.max(first.high(), second.high()));
    }

    /** Three processes make Welch's interval so wide that it can hide what every pair of them shows. */
    static Estimate narrower(Estimate measured, Estimate assumed) {
        return new Estimate(
                measured.value(), Math.max(measured.low(), assumed.low()), Math.min(measured.high(), assumed.high()));
    }

    static Verdict verdict(Estimate speedup) {
        return speedup.low() > 1 ? Verdict.FASTER : speedup.high() < 1 ? Verdict.SLOWER : Verdict.WITHIN_NOISE;
    }

    private static Estimate around(double value, double errorBelow, double errorAbove) {
        return new Estimate(value, value / Math.exp(errorBelow), value * Math.exp(errorAbove));
    }

    private static double meanOfLogs(double[] nanos) {
        return Arrays.stream(logs(nanos)).average().orElseThrow();
    }

    private static double varianceOfMean(double[] nanos) {
        return Variance.of(logs(nanos)).getAsDouble() / nanos.length;
    }

    private static double[] logs(double[] nanos) {
        return Arrays.stream(nanos).map(Noise::log).toArray();
    }

    private static double log(double nanos) {
        return Math.log(Math.max(1, nanos));
    }
}
