package dev.clockwise.profiling.benchmark;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.commons.statistics.descriptive.Median;
import org.apache.commons.statistics.descriptive.Quantile;
import org.apache.commons.statistics.descriptive.StandardDeviation;
import org.apache.commons.statistics.distribution.BinomialDistribution;
import org.apache.commons.statistics.distribution.TDistribution;

/** The intervals behind measurements and verdicts. */
final class Statistics {
    private static final int BLOCKS = 10;
    private static final double CONFIDENCE = 0.95;
    /** The interquartile range of a normal distribution, in standard deviations. */
    private static final double NORMAL_QUARTILES = 1.349;

    private Statistics() {}

    static double median(double... values) {
        return Median.withDefaults().withCopy(true).evaluate(values);
    }

    static double[] toArray(List<Double> values) {
        return values.stream().mapToDouble(Double::doubleValue).toArray();
    }

    /** Returns a standard deviation that outliers do not move, as a share of the median. */
    static double spread(double[] values) {
        double[] quartiles = Quantile.withDefaults().withCopy(true).evaluate(values, 0.25, 0.5, 0.75);
        return (quartiles[2] - quartiles[0]) / NORMAL_QUARTILES / quartiles[1];
    }

    /**
     * Returns the median of a series with a 95% interval. Neighbouring samples are alike, so the interval comes from the medians of
     * ten long blocks, and is widened by whatever likeness is left between neighbouring blocks.
     */
    static Estimate medianOfSeries(double[] series) {
        double[] blocks = blockMedians(series, BLOCKS);
        double likeness = Math.min(0.7, Math.max(0, lagOneCorrelation(blocks)));
        return around(median(series), blocks, Math.sqrt((1 + likeness) / (1 - likeness)));
    }

    /** Returns the median of independent values with a 95% interval. */
    static Estimate medianOfIndependent(double[] values) {
        return around(median(values), values, 1);
    }

    private static Estimate around(double centre, double[] independent, double widening) {
        int count = independent.length;
        if (count < 2) {
            return new Estimate(centre, 0, Double.POSITIVE_INFINITY);
        }
        double quantile = TDistribution.of(count - 1.0).inverseSurvivalProbability((1 - CONFIDENCE) / 2);
        double factor = Math.exp(widening * quantile * logDeviation(independent) / Math.sqrt(count));
        return new Estimate(centre, centre / factor, centre * factor);
    }

    static double logDeviation(double[] values) {
        return StandardDeviation.of(Arrays.stream(values).map(Math::log).toArray())
                .getAsDouble();
    }

    static double[] blockMedians(double[] series, int blocks) {
        int count = Math.min(blocks, series.length);
        return IntStream.range(0, count)
                .mapToDouble(b -> median(Arrays.copyOfRange(
                        series, (int) ((long) b * series.length / count), (int) ((b + 1L) * series.length / count))))
                .toArray();
    }

    private static double lagOneCorrelation(double[] values) {
        double mean = Arrays.stream(values).average().orElseThrow();
        double all = Arrays.stream(values)
                .map(value -> (value - mean) * (value - mean))
                .sum();
        return all == 0
                ? 0
                : IntStream.range(1, values.length)
                                .mapToDouble(i -> (values[i] - mean) * (values[i - 1] - mean))
                                .sum()
                        / all;
    }

    /**
     * Returns the median of baseline over candidate, round by round, with the sign test's interval. As each round's order is drawn at
     * random, that holds whatever the drift and noise: two equal variants are each as likely to win any round.
     */
    static Estimate speedup(double[] baseline, double[] candidate, double risk) {
        double[] ratios = ratios(baseline, candidate);
        int skipped = BinomialDistribution.of(ratios.length, 0.5).inverseCumulativeProbability(risk / 2) - 1;
        return skipped < 0
                ? new Estimate(median(ratios), 0, Double.POSITIVE_INFINITY)
                : new Estimate(median(ratios), ratios[skipped], ratios[ratios.length - 1 - skipped]);
    }

    /** Returns baseline over candidate for each round, the smallest first. */
    static double[] ratios(double[] baseline, double[] candidate) {
        return IntStream.range(0, baseline.length)
                .mapToDouble(i -> baseline[i] / candidate[i])
                .sorted()
                .toArray();
    }
}
