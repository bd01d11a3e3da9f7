package dev.clockwise.profiling.benchmark;

import java.math.BigInteger;

/** Finds the step of a device's clock from the durations that it gives, since drivers misstate it. */
final class ClockStep {
    private final long stated;
    private long divisor;
    private long last;
    private boolean isFinerThanStated;

    ClockStep(long statedNanos) {
        this.stated = statedNanos;
    }

    void add(long nanos) {
        // A step that is no whole number, such as Intel's 83.3 ns, has no common divisor and is rounded either way.
        long change = last == 0 ? 0 : Math.abs(nanos - last);
        isFinerThanStated |= change > 2 && change < stated - 2;
        divisor = BigInteger.valueOf(nanos).gcd(BigInteger.valueOf(divisor)).longValue();
        last = nanos;
    }

    long nanos() {
        return Math.max(divisor, isFinerThanStated ? 1 : stated + 1);
    }
}
