package dev.clockwise.profiling.benchmark;

import static dev.clockwise.profiling.benchmark.Explanation.Basis.MEASURED;
import static dev.clockwise.profiling.benchmark.Explanation.Basis.SUSPECTED;
import static dev.clockwise.profiling.benchmark.ExplanationDocument.percent;
import static dev.clockwise.profiling.benchmark.ExplanationDocument.times;

import dev.clockwise.profiling.benchmark.Experiment.Kind;
import dev.clockwise.profiling.benchmark.Experiment.Output;
import dev.clockwise.profiling.benchmark.Explanation.Conclusion;
import dev.clockwise.profiling.benchmark.Explanation.Limit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Draws the causes and the limit from experiments and clues. It sees no device, so that it can be tested without one. */
final class Judgement {
    /** A smaller gain is a matter of tuning, and no reason why a kernel is slow. */
    private static final double CAUSE = 1.5;
    /** Among groups of ordinary sizes, nearly every kernel has one that is somewhat better. */
    private static final double CAUSE_AMONG_ORDINARY_GROUPS = 2;

    /** Where small groups or doubles are seen, a smaller gain confirms them. */
    private static final double CONFIRMATION = 1.25;

    private static final double CLEAR_ORDER = 3;
    private static final double LEAST_LOW_END = 1 + Experiment.MARGIN;
    private static final double LEAST_ATOMIC_SHARE = 0.4;
    private static final double NEAR_PEAK = 0.5;
    private static final double FAR_FROM_PEAK = 0.3;
    /** A kernel that works in place can beat a copy, but not by this much. */
    private static final double BEYOND_BELIEF = 2.5;

    private static final double MOSTLY_OVERHEAD = 0.5;

    private static final String USE_FLOATS = "Use floats wherever seven digits are enough.";
    private static final String COMBINE_ATOMICS =
            "Add up within each group or work-item first, and make one atomic for the sum.";
    private static final String SWAP_IDS = "Swap the ids, so that neighbouring work-items reach neighbouring elements.";

    /**
     * How the launch stands to the yardsticks.
     *
     * @param overheadShare an empty kernel's time over its own
     */
    record Standing(double shareOfPeak, boolean bytesInferred, double overheadShare) {}

    private record Weighed(Cause cause, double gain) {}

    private final List<Experiment> experiments;
    private final Map<Clue, String> clues;
    private final Standing standing;
    private final List<Weighed> found = new ArrayList<>();

    Judgement(List<Experiment> experiments, Map<Clue, String> clues, Standing standing) {
        this.experiments = experiments;
        this.clues = clues;
        this.standing = standing;
        judgeGroups();
        judgeAtomics();
        judgeArithmetic();
        judgeRange();
        if (!isNearPeak() && !isOverhead()) {
            addSuspicions();
        }
        if (!isOverhead()) {
            suspect(Clue.DOUBLE_BUFFERS, Cause.Kind.DOUBLES, USE_FLOATS);
        }
    }

    List<Cause> causes() {
        return found.stream()
                .sorted(Comparator.comparing((Weighed one) -> one.cause.basis()).thenComparingDouble(one -> -one.gain))
                .map(Weighed::cause)
                .toList();
    }

    Conclusion conclusion() {
        Optional<Cause> first = causes().stream().findFirst();
        if (isOverhead()) {
            return new Conclusion(
                    Limit.LAUNCH_OVERHEAD,
                    MEASURED,
                    "A kernel that does nothing takes " + percent(standing.overheadShare)
                            + " of its time; give each launch more work.");
        }
        if (first.isPresent() && (first.get().basis() == MEASURED || standing.shareOfPeak < NEAR_PEAK)) {
            return new Conclusion(
                    first.get().kind().limit, first.get().basis(), first.get().evidence());
        }
        String share = "It moves " + (standing.bytesInferred ? "the bytes of its buffers" : "its bytes") + " at "
                + percent(standing.shareOfPeak) + " of the speed of a plain copy";
        if (isNearPeak()) {
            return new Conclusion(
                    Limit.MEMORY_BANDWIDTH,
                    standing.bytesInferred ? SUSPECTED : MEASURED,
                    share + "; to gain much, move fewer bytes.");
        }
        if (standing.shareOfPeak < FAR_FROM_PEAK && clues.containsKey(Clue.MOSTLY_COMPUTES)) {
            return new Conclusion(Limit.ARITHMETIC, SUSPECTED, share + ". " + clues.get(Clue.MOSTLY_COMPUTES));
        }
        return new Conclusion(
                Limit.CANNOT_TELL,
                SUSPECTED,
                share
                        + (standing.shareOfPeak > BEYOND_BELIEF
                                ? ", so it must move fewer; state how many with Benchmark.bytes."
                                : ", and no experiment shows a cause."));
    }

    private boolean isNearPeak() {
        return standing.shareOfPeak >= NEAR_PEAK && standing.shareOfPeak <= BEYOND_BELIEF;
    }

    private boolean isOverhead() {
        return standing.overheadShare >= MOSTLY_OVERHEAD;
    }

    private Optional<Experiment> best(Kind kind) {
        return experiments.stream()
                .filter(experiment -> experiment.kind() == kind)
                .max(Comparator.comparingDouble(
                        experiment -> experiment.speedup().value()));
    }

    private Optional<Experiment> gaining(Kind kind, double least) {
        return experiments.stream()
                .filter(one -> one.kind() == kind
                        && one.speedup().value() >= least
                        && one.speedup().low() >= LEAST_LOW_END)
                .max(Comparator.comparingDouble(
                        experiment -> experiment.speedup().value()));
    }

    private double gainOf(Kind kind) {
        return best(kind).map(experiment -> experiment.speedup().value()).orElse(1.0);
    }

    private void judgeGroups() {
        boolean areSmall = clues.containsKey(Clue.SMALL_GROUPS);
        double least = areSmall ? CONFIRMATION : CAUSE_AMONG_ORDINARY_GROUPS;
        // Transposed groups are also of another size, so they must beat those that are only that.
        Optional<Experiment> transposed = gaining(Kind.TRANSPOSED_GROUPS, CAUSE * Math.max(1, gainOf(Kind.GROUP_SIZE)));
        transposed.ifPresent(experiment ->
                addMeasured(Cause.Kind.COLUMN_ORDER, experiment, SWAP_IDS + " Or " + experiment.change() + "."));
        Optional<Experiment> resized = gaining(Kind.GROUP_SIZE, least);
        if (!clues.containsKey(Clue.SHAPED) || (areSmall && resized.isPresent())) {
            resized.ifPresent(experiment -> addMeasured(Cause.Kind.GROUP_SIZE, experiment));
        } else if (transposed.isEmpty()) {
            gaining(Kind.SQUARE_GROUPS, Math.max(least, gainOf(Kind.GROUP_SIZE)))
                    .or(() -> resized)
                    .ifPresent(experiment ->
                            addMeasured(areSmall ? Cause.Kind.GROUP_SIZE : Cause.Kind.GROUP_SHAPE, experiment));
        }
    }

    /** If making each twice adds some share to the time, they took about that share of it. */
    private void judgeAtomics() {
        best(Kind.DOUBLED_ATOMICS)
                .map(experiment -> experiment.speedup().inverse())
                .filter(slowdown -> slowdown.value() - 1 >= LEAST_ATOMIC_SHARE && slowdown.low() >= LEAST_LOW_END)
                .filter(_ -> !clues.containsKey(Clue.COMBINED_ATOMICS))
                .ifPresent(slowdown -> found.add(new Weighed(
                        new Cause(
                                Cause.Kind.ATOMICS,
                                MEASURED,
                                "With each global atomic made twice it takes " + times(slowdown.value()) + " as long.",
                                COMBINE_ATOMICS),
                        1 / Math.max(0.1, 2 - slowdown.value()))));
    }

    private void judgeArithmetic() {
        gaining(Kind.FLOATS_FOR_DOUBLES, CONFIRMATION)
                .ifPresent(experiment -> addMeasured(Cause.Kind.DOUBLES, experiment));
        gaining(Kind.RELAXED_ARITHMETIC, CAUSE).ifPresent(experiment -> addMeasured(Cause.Kind.ARITHMETIC, experiment));
    }

    private void judgeRange() {
        String change = "Give the work to more work-items, each doing less.";
        Optional<Experiment> quarter = best(Kind.SMALLER_RANGE);
        if (quarter.isEmpty()) {
            suspect(Clue.FEW_WORK_ITEMS, Cause.Kind.SMALL_RANGE, change);
        } else if (clues.containsKey(Clue.FEW_WORK_ITEMS)
                && quarter.get().speedup().high() < 2) {
            double speedup = quarter.get().speedup().value();
            String evidence =
                    clues.get(Clue.FEW_WORK_ITEMS) + " A quarter of it takes " + percent(1 / speedup) + " of the time.";
            found.add(new Weighed(new Cause(Cause.Kind.SMALL_RANGE, MEASURED, evidence, change), 4 / speedup));
        }
    }

    /** A clue counts only where no experiment has put it to the test. */
    private void addSuspicions() {
        if (best(Kind.GROUP_SIZE).isEmpty()) {
            suspect(
                    Clue.TINY_GROUPS,
                    Cause.Kind.GROUP_SIZE,
                    "Use groups of 64 to 256; if they do not divide the range, add roundedUp() and skip the extra work-items.");
        }
        suspect(
                Clue.LARGE_PRIVATE_DATA,
                Cause.Kind.PRIVATE_MEMORY,
                "Do without the array, make it small enough for registers, or share one in local memory.");
        suspect(
                Clue.SPILLS,
                Cause.Kind.REGISTER_SPILLS,
                "Keep fewer values alive at once: unroll less, or split the kernel.");
        suspectOrder();
        if (best(Kind.FLOATS_FOR_DOUBLES).isEmpty()) {
            suspect(Clue.DECLARED_DOUBLES, Cause.Kind.DOUBLES, USE_FLOATS);
        }
        suspectAtomics();
    }

    /** Square groups hide a wrong order from the launch itself, but not from long groups in each direction. */
    private void suspectOrder() {
        Optional<Experiment> transposed = best(Kind.TRANSPOSED_GROUPS);
        if (transposed.isEmpty() && standing.shareOfPeak < FAR_FROM_PEAK) {
            suspect(
                    Clue.FAR_ACCESS,
                    Cause.Kind.COLUMN_ORDER,
                    "Swap the indices or transpose the data, so that it is the next element.");
        }
        transposed.ifPresent(across -> best(Kind.GROUP_SIZE)
                .filter(along ->
                        across.speedup().low() >= CLEAR_ORDER * along.speedup().high())
                .ifPresent(along -> suspect(
                        Cause.Kind.COLUMN_ORDER,
                        "It is "
                                + times(across.speedup().value()
                                        / along.speedup().value()) + " as fast with " + across.name() + " as with "
                                + along.name() + ".",
                        SWAP_IDS)));
    }

    /** A compiler may merge the added atomics of a whole warp but not the kernel's own, which then seem to cost little. */
    private void suspectAtomics() {
        boolean isUnexplained = found.isEmpty() && !clues.containsKey(Clue.MOSTLY_COMPUTES);
        if (standing.shareOfPeak < FAR_FROM_PEAK
                && best(Kind.DOUBLED_ATOMICS)
                        .map(doubled -> isUnexplained && doubled.speedup().high() < 1)
                        .orElse(true)) {
            suspect(Clue.CROWDED_ATOMICS, Cause.Kind.ATOMICS, COMBINE_ATOMICS);
        }
    }

    private void suspect(Clue clue, Cause.Kind kind, String change) {
        Optional.ofNullable(clues.get(clue)).ifPresent(evidence -> suspect(kind, evidence, change));
    }

    private void suspect(Cause.Kind kind, String evidence, String change) {
        if (found.stream().noneMatch(one -> one.cause.kind() == kind)) {
            found.add(new Weighed(new Cause(kind, SUSPECTED, evidence, change), 1));
        }
    }

    private void addMeasured(Cause.Kind kind, Experiment experiment) {
        String change = experiment.change();
        addMeasured(kind, experiment, Character.toUpperCase(change.charAt(0)) + change.substring(1) + ".");
    }

    /** A variation with quite another output may have gained by doing less, so it proves nothing. */
    private void addMeasured(Cause.Kind kind, Experiment experiment, String change) {
        String output = switch (experiment.output()) {
            case SAME -> "; the output is the same.";
            case CLOSE -> "; the output is nearly the same.";
            case VARIES -> "; the output varies from run to run in any case.";
            case DIFFERENT, NOT_COMPARED -> ", but the output differs.";
        };
        double gain = experiment.speedup().value();
        String evidence = "It is " + times(gain) + " as fast with " + experiment.name() + output;
        found.add(new Weighed(
                new Cause(kind, experiment.output() == Output.DIFFERENT ? SUSPECTED : MEASURED, evidence, change),
                gain));
    }
}
