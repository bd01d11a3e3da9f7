package dev.clockwise.profiling.internal.diagnosis;

import static dev.clockwise.profiling.internal.diagnosis.Evidence.finding;
import static dev.clockwise.profiling.internal.diagnosis.Evidence.percent;
import static dev.clockwise.profiling.internal.diagnosis.Evidence.sum;

import dev.clockwise.profiling.model.CommandStats;
import dev.clockwise.profiling.model.Finding;
import dev.clockwise.profiling.model.Profile;
import java.util.List;
import java.util.stream.Stream;

final class UnreliableTimestamps implements Rule {
    @Override
    public double threshold() {
        return 0.05;
    }

    @Override
    public Stream<Finding> examine(Profile profile) {
        return profile.devices().stream().map(device -> {
            List<CommandStats> rows = profile.commands().stream()
                    .filter(row -> row.device().equals(device.name()))
                    .toList();
            long bad = sum(rows.stream(), CommandStats::badTimestamps);
            long timed = bad
                    + sum(
                            rows.stream(),
                            row -> row.first().count() + row.steady().count());
            return finding(
                    Finding.Kind.UNRELIABLE_TIMESTAMPS,
                    // Their true length is unknown, so they are given their share of the run.
                    Math.round((double) profile.wallNanos() * bad / Math.max(1, timed)),
                    "The timestamps of " + device.name() + " cannot all be true.",
                    bad + " of " + timed + " commands (" + percent(bad, timed)
                            + ") had stamps that were zero, out of order or at odds with"
                            + " the host's clock, and are left out of the statistics.",
                    "Time many launches and a finish() inside Profiler.region(), which uses the host's clock, and update the driver.");
        });
    }
}
