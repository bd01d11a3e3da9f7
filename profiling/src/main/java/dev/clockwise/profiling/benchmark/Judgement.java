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

    private static final double LEAST_LOW_END = 1.2;
    private static final double LEAST_ATOMIC_SHARE = 0.4;
    private static final double NEAR_PEAK = 0.6;
    private static final double FAR_FROM_PEAK = 0.3;
    /** A kernel that works in place can beat a copy, but not by this much. */
    private static final double BEYOND_BELIEF = 2.5;

    private static final double MOSTLY_OVERHEAD = 0.5;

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
    }

    List<Cause> causes() {
        return found.stream()
                .sorted(Comparator.comparing((Weighed one) -> one.cause.basis()).thenComparing(one -> -one.gain))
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
        if (first.isPresent()) {
            return new Conclusion(
                    first.get().kind().limit, first.get().basis(), first.get().evidence());
        }
        String share = "It moves " + (standing.bytesInferred ? "the bytes of its buffers" : "its bytes") + " at "
                + percent(standing.shareOfPeak) + " of the speed of a plain copy";
        if (isNearPeak()) {
            return new Conclusion(
                    Limit.MEMORY_BANDWIDTH,
                    standing.bytesInferred ? SUSPECTED : MEASURED,
                    share + "; only moving fewer bytes can gain much.");
        }
        if (standing.shareOfPeak < FAR_FROM_PEAK && clues.containsKey(Clue.LOOPS_WITHOUT_MEMORY)) {
            return new Conclusion(Limit.ARITHMETIC, SUSPECTED, share + ". " + clues.get(Clue.LOOPS_WITHOUT_MEMORY));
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
        double least = areSmall ? CAUSE : CAUSE_AMONG_ORDINARY_GROUPS;
        // Transposed groups are also of another size, so they must beat those that are only that.
        Optional<Experiment> transposed = gaining(Kind.TRANSPOSED_GROUPS, CAUSE * Math.max(1, gainOf(Kind.GROUP_SIZE)));
        transposed.ifPresent(experiment -> addMeasured(
                Cause.Kind.COLUMN_ORDER,
                experiment,
                "Let get_global_id(0) run along the rows of the data, so that neighbouring work-items reach neighbouring"
                        + " elements; or " + experiment.change() + "."));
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
                                "Add up within each group or work-item first, and make one atomic for the sum."),
                        1 / Math.max(0.1, 2 - slowdown.value()))));
    }

    private void judgeArithmetic() {
        gaining(Kind.FLOATS_FOR_DOUBLES, CAUSE).ifPresent(experiment -> addMeasured(Cause.Kind.DOUBLES, experiment));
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
        if (best(Kind.GROUP_SIZE).isEmpty()
                || experiments.stream().noneMatch(one -> one.kind() == Kind.SMALLER_RANGE)) {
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
        if (best(Kind.TRANSPOSED_GROUPS).isEmpty() && standing.shareOfPeak < FAR_FROM_PEAK) {
            suspect(
                    Clue.FAR_ACCESS,
                    Cause.Kind.COLUMN_ORDER,
                    "Swap the indices or transpose the data, so that it is 1.");
        }
        if (best(Kind.FLOATS_FOR_DOUBLES).isEmpty()) {
            suspect(Clue.DECLARED_DOUBLES, Cause.Kind.DOUBLES, "Use floats wherever seven digits are enough.");
        }
    }

    private void suspect(Clue clue, Cause.Kind kind, String change) {
        String evidence = clues.get(clue);
        if (evidence != null && found.stream().noneMatch(one -> one.cause.kind() == kind)) {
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
            case SAME -> "with the same output";
            case CLOSE -> "with nearly the same output";
            case VARIES -> "with an output that varies in any case";
            case DIFFERENT, NOT_COMPARED -> "but its output differs";
        };
        double gain = experiment.speedup().value();
        String evidence = "With " + experiment.name() + (experiment.name().contains(",") ? "," : "") + " it is "
                + times(gain) + " as fast, " + output + ".";
        found.add(new Weighed(
                new Cause(kind, experiment.output() == Output.DIFFERENT ? SUSPECTED : MEASURED, evidence, change),
                gain));
    }
}
