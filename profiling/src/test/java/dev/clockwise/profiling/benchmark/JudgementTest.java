package dev.clockwise.profiling.benchmark;

import static dev.clockwise.profiling.benchmark.Experiment.Kind.DOUBLED_ATOMICS;
import static dev.clockwise.profiling.benchmark.Experiment.Kind.FLOATS_FOR_DOUBLES;
import static dev.clockwise.profiling.benchmark.Experiment.Kind.GROUP_SIZE;
import static dev.clockwise.profiling.benchmark.Experiment.Kind.RELAXED_ARITHMETIC;
import static dev.clockwise.profiling.benchmark.Experiment.Kind.SMALLER_RANGE;
import static dev.clockwise.profiling.benchmark.Experiment.Kind.SQUARE_GROUPS;
import static dev.clockwise.profiling.benchmark.Experiment.Kind.TRANSPOSED_GROUPS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.clockwise.profiling.benchmark.Experiment.Output;
import dev.clockwise.profiling.benchmark.Explanation.Basis;
import dev.clockwise.profiling.benchmark.Explanation.Limit;
import dev.clockwise.profiling.benchmark.Judgement.Standing;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

/** What is concluded from scripted speed-ups. */
class JudgementTest {
    private static final Standing SLOW = new Standing(0.02, true, 0.001);
    private static final Standing STREAMING = new Standing(0.9, true, 0.05);

    private static Experiment gave(Experiment.Kind kind, double speedup) {
        return gave(kind, new Estimate(speedup, speedup / 1.03, speedup * 1.03), Output.SAME);
    }

    private static Experiment gave(Experiment.Kind kind, Estimate speedup, Output output) {
        return new Experiment(kind, "a change", speedup, output, "", "change it");
    }

    private static Judgement judge(Standing standing, List<Clue> clues, Experiment... experiments) {
        return new Judgement(
                Arrays.asList(experiments),
                clues.stream().collect(Collectors.toMap(clue -> clue, Clue::name)),
                standing);
    }

    private static List<String> causes(List<Clue> clues, Experiment... experiments) {
        return judge(SLOW, clues, experiments).causes().stream()
                .map(cause -> cause.kind() + " " + cause.basis())
                .toList();
    }

    @Test
    void smallGroupsAreACauseAtASmallerGainThanOrdinaryOnes() {
        assertThat(causes(List.of(Clue.SMALL_GROUPS), gave(GROUP_SIZE, 1.1), gave(GROUP_SIZE, 1.7)))
                .containsExactly("GROUP_SIZE MEASURED");
        assertThat(causes(List.of(), gave(GROUP_SIZE, 1.7))).isEmpty();
        assertThat(causes(List.of(), gave(GROUP_SIZE, 3))).containsExactly("GROUP_SIZE MEASURED");
    }

    @Test
    void aGainThatMayBeNoiseIsNoCause() {
        assertThat(causes(List.of(), gave(GROUP_SIZE, new Estimate(3, 0.9, 9), Output.SAME)))
                .isEmpty();
    }

    @Test
    void columnOrderNeedsTransposedGroupsToBeatThoseOfTheSameSize() {
        assertThat(causes(
                        List.of(Clue.SHAPED),
                        gave(GROUP_SIZE, 1),
                        gave(TRANSPOSED_GROUPS, 6.5),
                        gave(SQUARE_GROUPS, 3)))
                .containsExactly("COLUMN_ORDER MEASURED");
        List<Clue> prime = List.of(Clue.SHAPED, Clue.SMALL_GROUPS);
        assertThat(causes(prime, gave(GROUP_SIZE, 90), gave(TRANSPOSED_GROUPS, 14)))
                .containsExactly("GROUP_SIZE MEASURED");
        assertThat(causes(prime, gave(GROUP_SIZE, 14), gave(TRANSPOSED_GROUPS, 90)))
                .containsExactly("COLUMN_ORDER MEASURED", "GROUP_SIZE MEASURED");
        assertThat(causes(List.of(Clue.SHAPED), gave(GROUP_SIZE, 3), gave(TRANSPOSED_GROUPS, 0.2)))
                .containsExactly("GROUP_SHAPE MEASURED");
    }

    @Test
    void atomicsAreACauseIfDoublingThemCostsAndTheyAreNotCombinedYet() {
        assertThat(causes(List.of(), gave(DOUBLED_ATOMICS, 0.52))).containsExactly("ATOMICS MEASURED");
        assertThat(causes(List.of(), gave(DOUBLED_ATOMICS, 0.9))).isEmpty();
        assertThat(causes(List.of(Clue.COMBINED_ATOMICS), gave(DOUBLED_ATOMICS, 0.52)))
                .isEmpty();
    }

    @Test
    void crowdedAtomicsAreSuspectedWhereTheExperimentFailedOrNothingElseExplainsTheTime() {
        assertThat(causes(List.of(Clue.CROWDED_ATOMICS))).containsExactly("ATOMICS SUSPECTED");
        assertThat(causes(List.of(Clue.CROWDED_ATOMICS), gave(DOUBLED_ATOMICS, 0.95)))
                .containsExactly("ATOMICS SUSPECTED");
        assertThat(causes(List.of(Clue.CROWDED_ATOMICS), gave(DOUBLED_ATOMICS, 1)))
                .isEmpty();
        assertThat(causes(List.of(Clue.CROWDED_ATOMICS, Clue.MOSTLY_COMPUTES), gave(DOUBLED_ATOMICS, 0.95)))
                .isEmpty();
    }

    @Test
    void squareGroupsDoNotHideColumnOrder() {
        assertThat(causes(List.of(Clue.SHAPED), gave(GROUP_SIZE, 0.06), gave(TRANSPOSED_GROUPS, 1)))
                .containsExactly("COLUMN_ORDER SUSPECTED");
    }

    @Test
    void buffersOfDoublesAreSuspectedAlsoAtTheLimitOfBandwidth() {
        Judgement judgement = judge(STREAMING, List.of(Clue.DOUBLE_BUFFERS));
        assertThat(judgement.causes()).extracting(Cause::kind).containsExactly(Cause.Kind.DOUBLES);
        assertThat(judgement.conclusion().limit()).isEqualTo(Limit.MEMORY_BANDWIDTH);
    }

    @Test
    void aGainWithAnotherOutputIsOnlySuspectedAndComesLast() {
        Experiment wrong = gave(FLOATS_FOR_DOUBLES, new Estimate(30, 29, 31), Output.DIFFERENT);
        assertThat(causes(List.of(), wrong, gave(RELAXED_ARITHMETIC, 2)))
                .containsExactly("ARITHMETIC MEASURED", "DOUBLES SUSPECTED");
    }

    @Test
    void aClueCountsUnlessAnExperimentOrTheSpeedSpeaksAgainstIt() {
        List<Clue> clues = List.of(Clue.TINY_GROUPS, Clue.LARGE_PRIVATE_DATA, Clue.FAR_ACCESS, Clue.DECLARED_DOUBLES);
        assertThat(causes(clues))
                .containsExactly(
                        "GROUP_SIZE SUSPECTED",
                        "PRIVATE_MEMORY SUSPECTED",
                        "COLUMN_ORDER SUSPECTED",
                        "DOUBLES SUSPECTED");
        assertThat(causes(clues, gave(GROUP_SIZE, 1), gave(TRANSPOSED_GROUPS, 1), gave(FLOATS_FOR_DOUBLES, 1)))
                .containsExactly("PRIVATE_MEMORY SUSPECTED");
        assertThat(judge(STREAMING, clues).causes()).isEmpty();
    }

    @Test
    void aRangeIsTooSmallIfItHasFewWorkItemsAndAQuarterIsHardlyFaster() {
        assertThat(causes(List.of(Clue.FEW_WORK_ITEMS), gave(SMALLER_RANGE, 1.05)))
                .containsExactly("SMALL_RANGE MEASURED");
        assertThat(causes(List.of(Clue.FEW_WORK_ITEMS))).containsExactly("SMALL_RANGE SUSPECTED");
        assertThat(causes(List.of(Clue.FEW_WORK_ITEMS), gave(SMALLER_RANGE, 3.9)))
                .isEmpty();
        assertThat(causes(List.of(), gave(SMALLER_RANGE, 1.05))).isEmpty();
    }

    @Test
    void namesTheLimitOrSaysThatItCannot() {
        assertThat(judge(STREAMING, List.of()).conclusion())
                .extracting("limit", "basis")
                .containsExactly(Limit.MEMORY_BANDWIDTH, Basis.SUSPECTED);
        assertThat(judge(new Standing(0.9, false, 0.05), List.of()).conclusion().basis())
                .isEqualTo(Basis.MEASURED);
        assertThat(judge(new Standing(0.01, true, 0.8), List.of()).conclusion().limit())
                .isEqualTo(Limit.LAUNCH_OVERHEAD);
        assertThat(judge(SLOW, List.of(Clue.MOSTLY_COMPUTES)).conclusion().limit())
                .isEqualTo(Limit.ARITHMETIC);
        assertThat(judge(SLOW, List.of(), gave(DOUBLED_ATOMICS, 0.5))
                        .conclusion()
                        .limit())
                .isEqualTo(Limit.ATOMICS);
        assertThat(judge(SLOW, List.of()).conclusion().limit()).isEqualTo(Limit.CANNOT_TELL);
        assertThat(judge(new Standing(40, true, 0.05), List.of()).conclusion().evidence())
                .contains("must move fewer");
    }

    @Test
    void onlyASureGainWithTheSameOutputHelps() {
        assertThat(gave(GROUP_SIZE, 2).helps()).isTrue();
        assertThat(gave(GROUP_SIZE, 1.04).helps()).isFalse();
        assertThat(gave(GROUP_SIZE, new Estimate(2, 1.9, 2.1), Output.CLOSE).helps())
                .isFalse();
    }

    @Test
    void readsNvidiasLogAndShrugsAtAnyOther() {
        String log = """
                ptxas info    : 0 bytes gmem
                ptxas info    : Compiling entry function 'blur2' for 'sm_90'
                ptxas info    : Function properties for blur2
                ptxas         .     0 bytes stack frame, 0 bytes spill stores, 0 bytes spill loads
                ptxas info    : Used 12 registers, used 0 barriers
                ptxas info    : Compiling entry function 'blur' for 'sm_90'
                ptxas info    : Function properties for blur
                ptxas         .     2048 bytes stack frame, 96 bytes spill stores, 128 bytes spill loads
                ptxas info    : Used 255 registers, used 0 barriers, 2048 bytes cumulative stack size
                """;
        assertThat(RegisterUse.in(log, "blur")).isEqualTo(new RegisterUse(255, 96, 2048));
        assertThat(RegisterUse.in(log, "blur2")).isEqualTo(new RegisterUse(12, 0, 0));
        assertThat(RegisterUse.in("", "blur")).isEqualTo(RegisterUse.UNKNOWN);
        assertThat(RegisterUse.in("entry function 'blur' 99999999999999999999 registers", "blur"))
                .isEqualTo(RegisterUse.UNKNOWN);
    }
}
