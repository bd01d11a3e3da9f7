package dev.clockwise.profiling.internal.diagnosis;

import dev.clockwise.profiling.model.Finding;
import dev.clockwise.profiling.model.Profile;
import java.util.Comparator;
import java.util.List;

/** Applies all rules. */
public final class Diagnosis {
    /** In a run of a few milliseconds everything is a large share, and nothing is worth a word. */
    private static final long LEAST_NANOS = 1_000_000;

    private static final List<Rule> RULES = List.of(
            new FirstLaunch(),
            new WaitInTransfer(),
            new SyncEveryLaunch(),
            new LaunchBound(),
            new TransferBound(),
            new HostRoundTrip(),
            new LowParallelism(),
            new NoOverlap(),
            new UnstableTiming(),
            new UnreliableTimestamps(),
            new RepeatedBuild(),
            new ResourceGrowth());

    private Diagnosis() {}

    public static List<Finding> of(Profile profile) {
        return RULES.stream()
                .flatMap(rule -> rule.examine(profile)
                        .filter(finding -> finding.atStake().toNanos()
                                >= Math.max(LEAST_NANOS, rule.threshold() * profile.wallNanos())))
                .sorted(Comparator.comparing(Finding::atStake).reversed())
                .toList();
    }
}
