package dev.clockwise.profiling.internal.diagnosis;

import static dev.clockwise.profiling.internal.diagnosis.Evidence.about;
import static java.util.Objects.requireNonNull;

import dev.clockwise.profiling.model.Finding;
import dev.clockwise.profiling.model.Profile;
import java.time.Duration;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Applies all rules. */
public final class Diagnosis {
    /** In a run of a few milliseconds everything is a large share, and nothing is worth a word. */
    private static final long LEAST_NANOS = 1_000_000;

    // What is found only in a part of a run must have this much at stake, of the run's active time and in itself.
    private static final double LEAST_SHARE_OF_RUN = 0.02;
    private static final long LEAST_NANOS_OF_PART = 10_000_000;
    private static final long ALWAYS_WORTH_NANOS = 100_000_000;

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
            new AllocationChurn(),
            new RepeatedUpload(),
            new PoorGroupSize(),
            new PrivateMemory(),
            new FailedCall());

    private static final Map<Finding.Kind, Set<Finding.Kind>> SYMPTOMS = Map.of(
            Finding.Kind.REPEATED_UPLOAD, Set.of(Finding.Kind.TRANSFER_BOUND),
            Finding.Kind.HOST_ROUND_TRIP, Set.of(Finding.Kind.TRANSFER_BOUND),
            Finding.Kind.SMALL_TRANSFERS, Set.of(Finding.Kind.TRANSFER_BOUND),
            Finding.Kind.POOR_GROUP_SIZE, Set.of(Finding.Kind.WAIT_IN_TRANSFER));

    private Diagnosis() {}

    public static List<Finding> of(Profile profile) {
        List<Finding> found =
                RULES.stream().flatMap(rule -> apply(rule, profile)).toList();
        return found.stream()
                .flatMap(finding -> remainder(finding, found))
                .map(finding -> profile.audit().byAgent() ? OpenClCures.reworded(finding) : finding)
                .sorted(Comparator.comparing(Finding::atStake).reversed())
                .toList();
    }

    /** Where another finding gives the reason for one, that has at stake only what the other's cure would leave. */
    private static Stream<Finding> remainder(Finding finding, List<Finding> all) {
        Finding cause = all.stream()
                .filter(other -> explains(other, finding))
                .findFirst()
                .orElse(null);
        if (cause == null) {
            return Stream.of(finding);
        }
        long left = finding.atStake().minus(cause.atStake()).toNanos();
        return left <= 0
                ? Stream.empty()
                : Stream.of(during(
                        finding, left, " Most of that is at stake under " + cause.kind() + ".", finding.stretch()));
    }

    /** Returns whether a finding says why another holds, for most of that one's time. */
    private static boolean explains(Finding cause, Finding symptom) {
        return SYMPTOMS.getOrDefault(cause.kind(), Set.of()).contains(symptom.kind())
                && cause.atStake().multipliedBy(2).compareTo(symptom.atStake()) >= 0;
    }

    /** A rule judges the whole run against the time in which anything went on, and failing that, ever smaller parts. */
    private static Stream<Finding> apply(Rule rule, Profile profile) {
        Stretch all = new Stretch(profile, profile.phases());
        long active =
                profile.phases().isEmpty() ? profile.wallNanos() : Math.min(profile.wallNanos(), all.activeNanos());
        Finding whole = joined(rule, profile);
        long stake = whole == null ? 0 : whole.atStake().toNanos();
        if (whole != null
                && (rule.threshold() == 0 || stake >= Math.max(LEAST_NANOS, rule.threshold() * profile.wallNanos()))) {
            return Stream.of(whole);
        }
        if (profile.phases().isEmpty()) {
            return Stream.empty();
        }
        long least = Math.clamp(Math.round(LEAST_SHARE_OF_RUN * active), LEAST_NANOS_OF_PART, ALWAYS_WORTH_NANOS);
        List<Finding> parts = stretches(rule, all).toList();
        Finding found = !parts.isEmpty()
                ? joined(parts, active, true)
                : whole != null && stake >= rule.threshold() * active ? during(whole, stake, "", all.times()) : null;
        return Stream.ofNullable(found).filter(finding -> finding.atStake().toNanos() >= least);
    }

    /** Returns what a rule finds in the largest parts in which it is a large enough share. */
    private static Stream<Finding> stretches(Rule rule, Stretch stretch) {
        Profile part = stretch.profile();
        if (!rule.judges(part)) {
            return Stream.empty();
        }
        Finding found = joined(rule, part);
        return found != null && found.atStake().toNanos() >= rule.threshold() * part.wallNanos()
                ? Stream.of(during(found, found.atStake().toNanos(), "", stretch.times()))
                : stretch.halves().flatMap(half -> stretches(rule, half));
    }

    private static @Nullable Finding joined(Rule rule, Profile profile) {
        List<Finding> cases = rule.examine(profile)
                .filter(finding -> !finding.atStake().isZero())
                .map(finding -> finding.commands().isEmpty() ? about(finding, rule.concerns(profile)) : finding)
                .toList();
        return cases.isEmpty() ? null : joined(cases, profile.wallNanos(), false);
    }

    /** A cause that is spread over many names, threads or stretches is one finding, told by its worst case. */
    private static Finding joined(List<Finding> cases, long mostNanos, boolean areStretches) {
        long stake = Math.min(
                mostNanos,
                cases.stream().mapToLong(finding -> finding.atStake().toNanos()).sum());
        Finding worst = Collections.max(cases, Comparator.comparing(Finding::atStake));
        String others = cases.size() == 1
                ? ""
                : " That is the worst of " + cases.size() + (areStretches ? " parts of the stretch." : " such cases.");
        Finding.Stretch times = areStretches
                ? new Finding.Stretch(
                        requireNonNull(cases.getFirst().stretch()).startNanos(),
                        requireNonNull(cases.getLast().stretch()).endNanos())
                : null;
        return during(worst, stake, others, times);
    }

    private static Finding during(Finding finding, long stake, String moreEvidence, Finding.@Nullable Stretch times) {
        return new Finding(
                finding.kind(),
                finding.cause(),
                finding.evidence() + moreEvidence,
                Duration.ofNanos(stake),
                finding.cure(),
                finding.commands(),
                finding.site(),
                times);
    }
}
