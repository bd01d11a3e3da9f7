package dev.clockwise.profiling.internal.diagnosis;

import static dev.clockwise.profiling.internal.diagnosis.Evidence.finding;
import static dev.clockwise.profiling.internal.diagnosis.Evidence.ofEachShape;
import static dev.clockwise.profiling.internal.diagnosis.Evidence.time;

import dev.clockwise.profiling.model.CommandStats;
import dev.clockwise.profiling.model.Finding;
import dev.clockwise.profiling.model.Profile;
import dev.clockwise.profiling.model.Stats;
import java.util.stream.Stream;

final class UnstableTiming implements Rule {
    private static final int LEAST_LAUNCHES = 9;
    private static final double SPREAD = 3;
    /** Below this a launch's time is mostly the driver's own jitter. */
    private static final long LEAST_NANOS = 20_000;

    @Override
    public double threshold() {
        return 0.20;
    }

    @Override
    public Stream<Finding> examine(Profile profile) {
        return ofEachShape(profile, (_, row, shape) -> examine(row, shape));
    }

    private static Stream<Finding> examine(CommandStats row, CommandStats.Shape shape) {
        Stats times = shape.steady();
        long fast = times.percentile(10).toNanos();
        long slow = times.percentile(90).toNanos();
        if (times.count() < LEAST_LAUNCHES || slow < Math.max(LEAST_NANOS, SPREAD * fast)) {
            return Stream.empty();
        }
        return Stream.of(finding(
                Finding.Kind.UNSTABLE_TIMING,
                times.totalNanos() - times.count() * fast,
                row.name() + " takes very different times over the same range, so its average says little.",
                "Of " + times.count() + " launches over " + shape.range() + ", a tenth took at most " + time(fast)
                        + " and a tenth at least " + time(slow) + ".",
                "If its arguments change the work, tell the cases apart with named(). If not, the device is shared or wakes from idling:"
                        + " judge it by Benchmark.measure or compare."));
    }
}
