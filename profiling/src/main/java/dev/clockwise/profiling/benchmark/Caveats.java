package dev.clockwise.profiling.benchmark;

import dev.clockwise.trace.Units;
import java.util.Arrays;
import java.util.Optional;

/** Looks in a series of times for what its median hides. */
final class Caveats {
    private static final int LEAST_SAMPLES = 30;
    private static final double LEAST_DRIFT = 0.02;
    private static final double LEAST_MODE_SHARE = 0.1;
    /** Closer groups are only steps of the clock. */
    private static final double LEAST_MODE_NANOS = 100;

    private static final double LEAST_MODE_GAP = 0.05;
    /** How many of their own deviations apart two groups must be; the halves of one bell are 1.2 apart. */
    private static final double MODE_SEPARATION = 3;

    private static final double LEAST_WAKE_UP = 1.25;

    private Caveats() {}

    static Optional<Caveat> drift(double[] series) {
        if (series.length < LEAST_SAMPLES) {
            return Optional.empty();
        }
        double[] blocks = Statistics.blockMedians(series, 15);
        double[] early = Arrays.stream(blocks, 0, 5).sorted().toArray();
        double[] late = Arrays.stream(blocks, 10, 15).sorted().toArray();
        // Chance puts five blocks wholly apart from five others once in 126 times.
        boolean apart = early[4] < late[0] || late[4] < early[0];
        return apart && Math.abs(late[2] / early[2] - 1) > LEAST_DRIFT
                ? Optional.of(new Caveat(
                        Caveat.Kind.DRIFT,
                        "Times drifted from " + Units.nanos(early[2]) + " to " + Units.nanos(late[2]) + "."))
                : Optional.empty();
    }

    static Optional<Caveat> twoModes(double[] series) {
        if (series.length < LEAST_SAMPLES) {
            return Optional.empty();
        }
        double[] sorted = Arrays.stream(series).sorted().toArray();
        for (double share = LEAST_MODE_SHARE; share <= 1 - LEAST_MODE_SHARE; share += 0.05) {
            int cut = (int) (share * sorted.length);
            double[] fast = Arrays.copyOfRange(sorted, 0, cut);
            double[] slow = Arrays.copyOfRange(sorted, cut, sorted.length);
            double low = Statistics.median(fast);
            double high = Statistics.median(slow);
            double gap = Math.log(high / low);
            long between = Arrays.stream(sorted)
                    .filter(time -> Math.abs(Math.log(time / low) - gap / 2) < gap / 6)
                    .count();
            long slower = Arrays.stream(sorted)
                    .filter(time -> Math.log(time / low) > gap / 2)
                    .count();
            if (high - low > LEAST_MODE_NANOS
                    && gap
                            > Math.max(
                                    LEAST_MODE_GAP,
                                    MODE_SEPARATION * (Statistics.spread(fast) + Statistics.spread(slow)))
                    && between < 0.2 * Math.min(slower, sorted.length - slower)) {
                return Optional.of(new Caveat(
                        Caveat.Kind.TWO_MODES,
                        "Times fall into two groups: " + (100 - 100 * slower / sorted.length) + "% around "
                                + Units.nanos(low) + ", and " + 100 * slower / sorted.length + "% around "
                                + Units.nanos(high) + "."));
            }
        }
        return Optional.empty();
    }

    static Optional<Caveat> wakeUp(double busyNanos, double[] afterIdling) {
        return afterIdling.length > 0 && Arrays.stream(afterIdling).allMatch(time -> time > LEAST_WAKE_UP * busyNanos)
                ? Optional.of(new Caveat(
                        Caveat.Kind.IDLE_WAKE_UP,
                        "After 20 ms of idling a run takes " + Units.nanos(Statistics.median(afterIdling)) + "."))
                : Optional.empty();
    }
}
