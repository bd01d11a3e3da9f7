package dev.clockwise.profiling.internal.diagnosis;

import dev.clockwise.profiling.model.Finding;
import dev.clockwise.profiling.model.Profile;
import java.time.Duration;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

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
            new ResourceGrowth(),
            new SmallTransfers(),
            new AllocationChurn());

    private Diagnosis() {}

    public static List<Finding> of(Profile profile) {
        return RULES.stream()
                .flatMap(rule -> apply(rule, profile))
                .sorted(Comparator.comparing(Finding::atStake).reversed())
                .toList();
    }

    /** A cause that is spread over many names or threads is one finding, told by its worst case. */
    private static Stream<Finding> apply(Rule rule, Profile profile) {
        List<Finding> cases = rule.examine(profile)
                .filter(finding -> !finding.atStake().isZero())
                .toList();
        long stake = Math.min(
                profile.wallNanos(),
                cases.stream().mapToLong(finding -> finding.atStake().toNanos()).sum());
        if (cases.isEmpty()
                || (rule.threshold() > 0 && stake < Math.max(LEAST_NANOS, rule.threshold() * profile.wallNanos()))) {
            return Stream.empty();
        }
        Finding worst = Collections.max(cases, Comparator.comparing(Finding::atStake));
        String others = cases.size() == 1 ? "" : " That is the worst of " + cases.size() + " such cases.";
        return Stream.of(new Finding(
                worst.kind(),
                worst.cause(),
                worst.evidence() + others,
                Duration.ofNanos(stake),
                worst.cure(),
                worst.commands(),
                worst.site(),
                worst.stretch()));
    }
}
