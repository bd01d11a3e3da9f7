package dev.clockwise.profiling.internal.diagnosis;

import static dev.clockwise.profiling.internal.diagnosis.Evidence.at;
import static dev.clockwise.profiling.internal.diagnosis.Evidence.finding;
import static dev.clockwise.profiling.internal.diagnosis.Evidence.hostTransfers;
import static dev.clockwise.profiling.internal.diagnosis.Evidence.leaders;

import dev.clockwise.profiling.model.CommandStats;
import dev.clockwise.profiling.model.Finding;
import dev.clockwise.profiling.model.Profile;
import dev.clockwise.profiling.model.Repetition;
import java.util.stream.Stream;

final class HostRoundTrip implements Rule {
    @Override
    public double threshold() {
        return 0.05;
    }

    @Override
    public Stream<Finding> examine(Profile profile) {
        return profile.roundTrips().stream().reduce(Repetition::plus).stream()
                .map(
                        all -> at(
                                all.site(),
                                finding(
                                        Finding.Kind.HOST_ROUND_TRIP,
                                        all.nanos(),
                                        "Data was read to the host and sent back unchanged.",
                                        "That happened " + all.count() + " times ("
                                                + leaders(
                                                        profile.roundTrips().stream(),
                                                        Repetition::subject,
                                                        Repetition::nanos)
                                                + ").",
                                        "Use the same Buffer again, or copy on the device with source.copyTo(target), which also goes between buffers and images.")));
    }

    @Override
    public Stream<CommandStats> concerns(Profile profile) {
        return hostTransfers(profile);
    }
}
