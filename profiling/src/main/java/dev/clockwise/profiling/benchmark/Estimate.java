package dev.clockwise.profiling.benchmark;

import java.util.Locale;

/** A positive value with the ends of its confidence interval. */
public record Estimate(double value, double low, double high) {
    static final Estimate UNKNOWN = new Estimate(Double.NaN, Double.NaN, Double.NaN);

    /** Returns half the interval's width as a share of the value. */
    public double relativeError() {
        return (high - low) / 2 / value;
    }

    Estimate widenedBy(double share) {
        return new Estimate(value, low / (1 + share), high * (1 + share));
    }

    Estimate inverse() {
        return new Estimate(1 / value, 1 / high, 1 / low);
    }

    @Override
    public String toString() {
        return String.format(Locale.ROOT, "%.3f (%.3f to %.3f)", value, low, high);
    }
}
