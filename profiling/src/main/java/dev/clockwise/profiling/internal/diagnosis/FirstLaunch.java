package dev.clockwise.profiling.internal.diagnosis;

import static dev.clockwise.profiling.internal.diagnosis.Evidence.finding;
import static dev.clockwise.profiling.internal.diagnosis.Evidence.kernels;
import static dev.clockwise.profiling.internal.diagnosis.Evidence.leaders;
import static dev.clockwise.profiling.internal.diagnosis.Evidence.sum;
import static dev.clockwise.profiling.internal.diagnosis.Evidence.time;

import dev.clockwise.profiling.model.CommandStats;
import dev.clockwise.profiling.model.Finding;
import dev.clockwise.profiling.model.Profile;
import java.util.stream.Stream;

final class FirstLaunch implements Rule {
    @Override
    public double threshold() {
        return 0.10;
    }

    @Override
    public Stream<Finding> examine(Profile profile) {
        long preparing = sum(kernels(profile), CommandStats::preparationNanos);
        return Stream.of(
                finding(
                        Finding.Kind.FIRST_LAUNCH,
                        preparing,
                        "The driver prepared kernels at their first launch, which event times leave out.",
                        "First launches ("
                                + sum(kernels(profile), row -> row.first().count()) + ") ran for "
                                + time(sum(kernels(profile), row -> row.first().totalNanos())) + " after "
                                + time(preparing) + " of preparation ("
                                + leaders(kernels(profile), CommandStats::name, CommandStats::preparationNanos) + ").",
                        "Launch each kernel once with the same range and groups before you time it, or use Benchmark.measure, which does."));
    }

    @Override
    public Stream<CommandStats> concerns(Profile profile) {
        return kernels(profile);
    }
}
