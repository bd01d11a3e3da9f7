package dev.clockwise.profiling.internal.diagnosis;

import static dev.clockwise.profiling.internal.diagnosis.Evidence.at;
import static dev.clockwise.profiling.internal.diagnosis.Evidence.finding;
import static dev.clockwise.profiling.internal.diagnosis.Evidence.leaders;

import dev.clockwise.profiling.model.Finding;
import dev.clockwise.profiling.model.Profile;
import dev.clockwise.profiling.model.Repetition;
import java.util.stream.Stream;

final class RepeatedBuild implements Rule {
    @Override
    public double threshold() {
        return 0.05;
    }

    @Override
    public Stream<Finding> examine(Profile profile) {
        return profile.rebuilds().stream().reduce(Repetition::plus).stream()
                .map(
                        all -> at(
                                all.site(),
                                finding(
                                        Finding.Kind.REPEATED_BUILD,
                                        all.nanos(),
                                        "The same source was built again with the same options.",
                                        all.count() + " builds were repeats ("
                                                + leaders(
                                                        profile.rebuilds().stream(),
                                                        Repetition::subject,
                                                        Repetition::nanos)
                                                + ").",
                                        "Call build() once and keep the Program or Kernel; any number of threads may share it.")));
    }
}
