package dev.clockwise.profiling;

import static dev.clockwise.profiling.diff.Change.Verdict.ADDED;
import static dev.clockwise.profiling.diff.Change.Verdict.FASTER;
import static dev.clockwise.profiling.diff.Change.Verdict.LESS_WORK;
import static dev.clockwise.profiling.diff.Change.Verdict.MORE_WORK;
import static dev.clockwise.profiling.diff.Change.Verdict.NOT_JUDGED;
import static dev.clockwise.profiling.diff.Change.Verdict.REMOVED;
import static dev.clockwise.profiling.diff.Change.Verdict.SLOWER;
import static dev.clockwise.profiling.diff.Change.Verdict.WITHIN_NOISE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.within;

import dev.clockwise.profiling.diff.Change;
import dev.clockwise.profiling.diff.FindingChange;
import dev.clockwise.profiling.diff.FindingChange.Status;
import dev.clockwise.profiling.diff.ReportDiff;
import dev.clockwise.profiling.model.Finding;
import dev.clockwise.profiling.model.Spent;
import dev.clockwise.trace.Timing;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.function.IntToDoubleFunction;
import java.util.function.UnaryOperator;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** Verdicts on made-up timings, so that none depends on the machine. */
class ReportDiffTest {
    private static final long MILLI = 1_000_000;

    @TempDir
    Path folder;

    private static Report run(
            boolean sampled, String name, int count, IntToDoubleFunction millis, UnaryOperator<Timing> clock) {
        Script script = new Script(sampled);
        long now = MILLI;
        for (int i = 0; i < count; i++) {
            long length = Math.round(millis.applyAsDouble(i) * MILLI);
            script.run(Script.kernel(name), Script.queue(1, 1), now, length, 100, clock);
            now += length + 1000;
        }
        return script.report(now);
    }

    private static Report run(int count, IntToDoubleFunction millis) {
        return run(false, "k", count, millis, UnaryOperator.identity());
    }

    private static Report run(int count, double millis) {
        return run(count, _ -> millis);
    }

    private static List<Report> processes(int count, double... millis) {
        return DoubleStream.of(millis).mapToObj(each -> run(count, each)).toList();
    }

    private static Change change(Report before, Report after) {
        return ReportDiff.of(before, after).command("k");
    }

    /** Returns the report with a time account that is all of one part, and its wall time. */
    private Report spending(Report report, Spent on, long millis) throws IOException {
        Path file = folder.resolve("edited.json");
        report.write(file);
        JsonMapper json = new JsonMapper();
        JsonNode tree = json.readTree(file);
        ObjectNode data = ((ObjectNode) tree.get("data")).put("wallNanos", millis * MILLI);
        ((ObjectNode) data.get("threads").get(0)).putObject("nanos").put(on.name(), millis * MILLI);
        json.writeValue(file, tree);
        return Report.read(file);
    }

    @Test
    void aLargeChangeShowsEitherWay() {
        Change change = change(run(50, 4), run(50, 1));
        assertThat(change.verdict()).isEqualTo(FASTER);
        assertThat(change.speedup().value()).isCloseTo(4, within(0.01));
        assertThat(ReportDiff.of(run(50, 1), run(50, 4)).summary()).startsWith("Slower: k, wall time");
    }

    @Test
    void runsThatAgreeWithinAProcessSayNothingOfTheNextProcess() {
        ReportDiff diff = ReportDiff.of(run(2000, 1), run(2000, 1.3));
        assertThat(diff.command("k").verdict()).isEqualTo(WITHIN_NOISE);
        assertThat(diff.summary()).isEqualTo("No change beyond noise.");
    }

    @Test
    void severalProcessesShowASmallChangeOnlyIfTheyAgree() {
        assertThat(ReportDiff.of(processes(9, 1, 1.01, 0.99), processes(9, 1.2, 1.21, 1.19))
                        .command("k")
                        .verdict())
                .isEqualTo(SLOWER);
        assertThat(ReportDiff.of(processes(9, 1, 3, 0.5), processes(9, 2, 1.2, 5))
                        .command("k")
                        .verdict())
                .isEqualTo(WITHIN_NOISE);
    }

    @Test
    void moreProcessesHideNothingThatEveryPairShows() {
        assertThat(ReportDiff.of(processes(9, 1, 1.01, 0.99), processes(9, 3, 4, 7))
                        .command("k")
                        .verdict())
                .isEqualTo(SLOWER);
    }

    @Test
    void noisyProcessesOfOneProgramRarelyGetAVerdict() {
        Random random = new Random(1);
        List<Report> all = processes(
                5,
                DoubleStream.generate(() -> Math.exp(0.3 * random.nextGaussian()))
                        .limit(600)
                        .toArray());
        assertThat(IntStream.range(0, 100)
                        .mapToObj(i -> ReportDiff.of(all.subList(6 * i, 6 * i + 3), all.subList(6 * i + 3, 6 * i + 6)))
                        .filter(diff -> diff.command("k").verdict().isChange())
                        .count())
                .isLessThanOrEqualTo(2);
    }

    @Test
    void aSingleRunIsJudgedOnlyAcrossProcesses() {
        Change once = change(run(1, 1), run(1, 10));
        assertThat(once.verdict()).isEqualTo(NOT_JUDGED);
        assertThat(once.note()).isEqualTo("too few timed runs");
        assertThat(ReportDiff.of(processes(1, 1, 1.1, 0.9, 1.2, 0.8), processes(1, 10, 11, 9, 12, 8))
                        .command("k")
                        .verdict())
                .isEqualTo(SLOWER);
    }

    @Test
    void anotherCountIsNotAnotherSpeed() {
        ReportDiff diff = ReportDiff.of(run(50, 1), run(500, 1));
        assertThat(diff.command("k").verdict()).isEqualTo(MORE_WORK);
        assertThat(diff.wallTime().verdict()).isEqualTo(MORE_WORK);
        assertThat(change(run(500, 1), run(50, 1)).verdict()).isEqualTo(LESS_WORK);
        assertThat(change(run(500, 1), run(50, 10)).verdict())
                .as("although the totals are equal")
                .isEqualTo(SLOWER);
    }

    @Test
    void anotherMixOfShortAndLongRunsIsNotAnotherSpeed() {
        Change change = change(run(1000, i -> i % 5 < 3 ? 1 : 9), run(1000, i -> i % 5 < 2 ? 1 : 9));
        assertThat(change.verdict()).isEqualTo(WITHIN_NOISE);
        assertThat(change.note()).startsWith("the median moved, but the fastest runs did not");
    }

    @Test
    void aFewLongRunsGetANote() {
        Change change = change(run(100, 1), run(100, i -> i == 50 ? 901 : 1));
        assertThat(change.verdict()).isEqualTo(WITHIN_NOISE);
        assertThat(change.note()).isEqualTo("long runs moved the mean from 1.00 ms to 10.0 ms");
    }

    @Test
    void aFewStepsOfAClockAreNoChange() {
        assertThat(change(run(100, 0.0002), run(100, 0.001)).verdict()).isEqualTo(WITHIN_NOISE);
    }

    @Test
    void commandsComeAndGo() {
        Report other = run(false, "other", 9, _ -> 1, UnaryOperator.identity());
        ReportDiff diff = ReportDiff.of(run(9, 1), other);
        assertThat(diff.command("k").verdict()).isEqualTo(REMOVED);
        assertThat(diff.command("other").verdict()).isEqualTo(ADDED);
        assertThat(ReportDiff.of(List.of(run(9, 1)), List.of(run(9, 1), other))
                        .command("other")
                        .verdict())
                .isEqualTo(NOT_JUDGED);
    }

    @Test
    void badTimestampsAreNotASpeedUp() {
        ReportDiff diff = ReportDiff.of(run(9, 1), run(false, "k", 9, _ -> 1, _ -> new Timing(0, 0, 0, 0)));
        assertThat(diff.command("k")).hasToString("k: NOT_JUDGED; no usable timestamps");
        assertThat(diff.summary()).endsWith("1 of 1 commands not judged.");
    }

    @Test
    void aSampledReportIsComparedByItsCommandsAlone() {
        Report sampled = run(true, "k", 5000, _ -> 0.01, UnaryOperator.identity());
        assertThat(sampled.command("k").execution().count()).isLessThan(1000);
        ReportDiff diff = ReportDiff.of(run(5000, 0.01), sampled);
        assertThat(diff.command("k").verdict()).isEqualTo(WITHIN_NOISE);
        assertThat(diff.account()).isEmpty();
        assertThat(diff.toString()).contains("no time account", "Only some reports are sampled");
        assertThat(change(sampled, run(true, "k", 5000, _ -> 0.05, UnaryOperator.identity()))
                        .verdict())
                .isEqualTo(SLOWER);
    }

    private Change.Verdict verdictOn(Spent on, int count, long millis, int laterCount, long laterMillis)
            throws IOException {
        return ReportDiff.of(spending(run(count, 1), on, millis), spending(run(laterCount, 1), on, laterMillis))
                .part(on)
                .orElseThrow()
                .verdict();
    }

    @Test
    void aPartOfTheAccountIsJudgedAgainstTheWorkThatItGrowsWith() throws IOException {
        assertThat(verdictOn(Spent.ENQUEUEING, 10, 100, 10, 150)).isEqualTo(WITHIN_NOISE);
        assertThat(verdictOn(Spent.ENQUEUEING, 10, 2, 10, 10)).isEqualTo(WITHIN_NOISE);
        assertThat(verdictOn(Spent.ENQUEUEING, 10, 100, 10, 500)).isEqualTo(SLOWER);
        assertThat(verdictOn(Spent.ENQUEUEING, 10, 100, 50, 500)).isEqualTo(MORE_WORK);
        assertThat(verdictOn(Spent.ENQUEUEING, 50, 500, 10, 100)).isEqualTo(LESS_WORK);
        assertThat(verdictOn(Spent.BUILDING, 10, 100, 50, 500)).isEqualTo(SLOWER);
    }

    private static List<Status> statuses(Finding.Kind kind, List<Report> before, List<Report> after) {
        return ReportDiff.of(before, after).findings().stream()
                .filter(change -> change.kind() == kind)
                .map(FindingChange::status)
                .toList();
    }

    @Test
    void aFindingOfTheMachinesMoodNeedsFiveProcesses() {
        Finding.Kind kind = Finding.Kind.UNSTABLE_TIMING;
        List<Report> steady = processes(100, 1, 1.01, 1.02, 1.03, 1.04);
        List<Report> unsteady = IntStream.range(0, 5)
                .mapToObj(process -> run(100, i -> i % 2 == 0 ? 1 : 10 + process))
                .toList();
        assertThat(statuses(kind, steady.subList(0, 1), unsteady.subList(0, 1))).containsExactly(Status.UNCLEAR);
        assertThat(statuses(kind, steady, unsteady)).containsExactly(Status.CAME);
        assertThat(statuses(kind, unsteady, steady)).containsExactly(Status.WENT);
        assertThat(statuses(kind, unsteady, unsteady)).containsExactly(Status.STAYED);
    }

    @Test
    void aFindingOfOnePairNeedsAChangeThatBearsItOut() throws IOException {
        Finding.Kind kind = Finding.Kind.LAUNCH_BOUND;
        Report tiny = run(20_000, 0.001);
        List<Report> bound = List.of(spending(tiny, Spent.ENQUEUEING, 200));
        List<Report> batched = List.of(spending(run(20, 1), Spent.ENQUEUEING, 25));
        List<Report> diluted = List.of(spending(run(20, 10), Spent.ENQUEUEING, 210));
        assertThat(statuses(kind, bound, batched)).containsExactly(Status.WENT);
        assertThat(statuses(kind, batched, bound)).containsExactly(Status.CAME);
        assertThat(statuses(kind, bound, diluted)).containsExactly(Status.UNCLEAR);
    }

    @Test
    void itReadsBackAndKeepsNamesAsText() throws IOException {
        String name = "=1+\"</script>\u001b";
        ReportDiff diff = ReportDiff.of(run(9, 1), run(false, name, 9, _ -> 1, UnaryOperator.identity()));
        for (String file : List.of("d.json", "d.csv", "d.html")) {
            diff.write(folder.resolve(file));
        }
        assertThat(ReportDiff.read(folder.resolve("d.json"))).isEqualTo(diff);
        assertThat(folder.resolve("d.csv"))
                .content(UTF_8)
                .contains("\"'=1+\"\"</script>\u001b\",\"kernel\",\"ADDED\",,1000000,")
                .doesNotContain("NaN");
        assertThat(folder.resolve("d.html"))
                .content(UTF_8)
                .contains("\\u003C/script>")
                .doesNotContain("\"</script>");
        assertThat(diff.toString()).contains("</script>?").doesNotContain("\u001b");
    }

    @Test
    void reportsOfNothingCompare() {
        assertThat(ReportDiff.of(run(0, 1), run(0, 1)).toString()).contains("No change beyond noise.");
    }

    @Test
    void misuseIsNamed() throws IOException {
        Report report = run(9, 1);
        assertThatIllegalArgumentException()
                .isThrownBy(() -> ReportDiff.of(List.of(report), List.of()))
                .withMessageContaining("no report from after");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> ReportDiff.of(List.of(report, report), List.of(report)))
                .withMessageContaining("twice for before");
        ReportDiff diff = ReportDiff.of(report, report);
        assertThatIllegalArgumentException().isThrownBy(() -> diff.command("x")).withMessageContaining("have [k]");

        Path file = folder.resolve("d.json");
        diff.write(file);
        Files.writeString(file, Files.readString(file).replace("\"count\":9", "\"count\":-9"));
        assertThatIOException().isThrownBy(() -> ReportDiff.read(file)).withMessageContaining("negative");
    }
}
