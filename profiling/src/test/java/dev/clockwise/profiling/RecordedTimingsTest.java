package dev.clockwise.profiling;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.clockwise.profiling.model.CommandStats;
import dev.clockwise.profiling.model.Finding;
import dev.clockwise.profiling.model.Profile;
import dev.clockwise.profiling.model.Timeline;
import dev.clockwise.trace.CommandInfo;
import dev.clockwise.trace.CommandKind;
import dev.clockwise.trace.QueueInfo;
import dev.clockwise.trace.Timing;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class RecordedTimingsTest {
    private static final long MS = 1_000_000;
    private static final CommandInfo KERNEL = Script.kernel("k");

    private final Script script = new Script(false);
    private final QueueInfo queue = Script.queue(1, 1);

    static Stream<UnaryOperator<Timing>> lies() {
        return Stream.of(
                t -> new Timing(0, 0, 0, 0),
                t -> new Timing(t.queued(), t.submitted(), t.ended(), t.started()),
                t -> new Timing(t.queued(), t.submitted(), t.started(), t.ended() + 50 * MS),
                t -> shifted(t, 3000 * MS));
    }

    private static Timing shifted(Timing t, long by) {
        return new Timing(t.queued() + by, t.submitted() + by, t.started() + by, t.ended() + by);
    }

    @ParameterizedTest
    @MethodSource("lies")
    void badTimestampsAreCountedAndKeptOut(UnaryOperator<Timing> lie) {
        for (int i = 1; i <= 100; i++) {
            script.run(KERNEL, queue, i * MS, MS / 2, 1000, i % 5 == 0 ? lie : t -> t);
        }
        Report report = script.report(101 * MS);
        CommandStats stats = report.command("k");
        assertThat(List.of(
                        stats.count(),
                        stats.badTimestamps(),
                        stats.execution().count(),
                        stats.execution().maxNanos()))
                .containsExactly(100L, 20L, 80L, MS / 2);
        assertThat(report.findings()).map(Finding::kind).containsExactly(Finding.Kind.UNRELIABLE_TIMESTAMPS);
    }

    @Test
    void aClockThatIsSetIsFollowed() {
        for (int i = 1; i <= 200; i++) {
            long step = i > 100 ? 3_600_000 * MS : 0;
            script.run(KERNEL, queue, i * MS, MS / 2, 1000, t -> shifted(t, step));
        }
        Report report = script.report(201 * MS);
        List<Timeline.Run> runs = report.profile().timeline().commands();
        assertThat(report.findings()).isEmpty();
        assertThat(runs.get(runs.size() - 1).start()).isCloseTo(200 * MS, within(1100L));
    }

    @Test
    void driftIsMeasuredAndTakenOut() {
        for (long i = 1; i <= 1000; i++) {
            long behind = -7000 * i / 100;
            script.run(KERNEL, queue, 10 * i * MS, MS, 1000, t -> shifted(t, behind));
        }
        Report report = script.report(10_001 * MS);
        assertThat(report.devices().get(0).driftPartsPerMillion()).isCloseTo(7, within(0.3));
        assertThat(report.profile().timeline().commands().get(999).start())
                .isCloseTo(10_000 * MS, within(report.devices().get(0).clockErrorNanos()));
    }

    @ParameterizedTest
    @CsvSource({"1000,1990000,2000000", "1500000,0,0"})
    void noOverlapIsClaimedInsideTheErrorBound(long slack, long least, long most) {
        script.run(KERNEL, queue, 10 * MS, 10 * MS, slack, t -> t);
        script.run(KERNEL, Script.queue(2, 2), 18 * MS, 10 * MS, slack, t -> t);
        assertThat(script.report(30 * MS).overlaps())
                .hasSize(2)
                .allSatisfy(overlap -> assertThat(overlap.nanos()).isBetween(least, most));
    }

    @Test
    void aLongCommandThatIsCollectedLateStillOverlapsTheShortOnesBesideIt() {
        for (long i = 0; i < 100_000; i++) {
            script.run(KERNEL, queue, MS + i * 10_000, 8000, 100, t -> t);
        }
        script.run(Script.kernel("long"), Script.queue(2, 1), 101 * MS, 900 * MS, 100, t -> t);
        Report report = script.report(1100 * MS);
        assertThat(report.devices().get(0).busyNanos()).isCloseTo(980 * MS, within(5 * MS));
        assertThat(report.overlaps().get(0).nanos()).isBetween(700 * MS, 720 * MS);
    }

    @Test
    void aRareLaunchWithOtherArgumentsIsNotLostToSampling() {
        Script sampled = new Script(true);
        CommandInfo heavy = new CommandInfo(CommandKind.KERNEL, "k", "k", KERNEL.shape(), 1, 0, 0);
        for (long i = 1; i <= 20_000; i++) {
            sampled.run(
                    i % 1000 == 0 ? heavy : KERNEL, queue, i * 10 * MS, i % 1000 == 0 ? 7 * MS : 1000, 1000, t -> t);
        }
        assertThat(sampled.report(200_100 * MS).command("k").totalNanos()).isEqualTo(20 * 7 * MS + 19_980 * 1000);
    }

    @Test
    void onePreemptedRunDoesNotStandForItsWholeBlock() {
        // One of these is the run that is timed in its block.
        for (int preempted = 1000; preempted < 1256; preempted++) {
            Script sampled = new Script(true);
            for (int i = 0; i < 2000; i++) {
                sampled.run(KERNEL, queue, i * 10L * MS, i == preempted ? 2 * MS : 1000, 1000, t -> t);
            }
            assertThat(sampled.report(20_000 * MS).command("k").totalNanos()).isBetween(19 * MS / 10, 42 * MS / 10);
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {2, 3, 16, 64, 100, 128})
    void sampledTotalsSeeThroughAnyPeriod(int period) {
        Script sampled = new Script(true);
        long at = 0;
        long total = 0;
        for (int i = 0; i < 1_000_000; i++) {
            long length = i % period == 0 ? 30_000 : 3000;
            sampled.run(KERNEL, queue, at += 40_000, length, 1000, t -> t);
            total += length;
        }
        CommandStats stats = sampled.report(at).command("k");
        assertThat(stats.count()).isEqualTo(1_000_000);
        assertThat(stats.execution().count()).isLessThan(200_000);
        assertThat(stats.totalNanos()).isCloseTo(total, within(total / 20));
    }

    @Test
    void aReportIsWorkedOutWithoutHoldingUpTheCommandsThatFollow() throws Exception {
        for (int i = 1; i <= 30_000; i++) {
            script.run(KERNEL, queue, i * MS, MS / 2 + i, 1000, t -> t);
        }
        Profile expected = script.report(30_001 * MS).profile();
        Supplier<Profile> frozen = script.recording.freeze(Script.ORIGIN + 30_001 * MS);
        for (int i = 30_001; i <= 60_000; i++) {
            script.run(KERNEL, queue, i * MS, MS / 4, 1000, t -> t);
        }
        synchronized (script.recording) {
            assertThat(CompletableFuture.supplyAsync(frozen).get(1, TimeUnit.MINUTES))
                    .isEqualTo(expected);
        }
        CommandStats all = script.report(60_001 * MS).command("k");
        assertThat(all.steady().count()).isEqualTo(60_000);
        assertThat(all.steady().minNanos()).isEqualTo(MS / 4);
        assertThat(all.steady().maxNanos()).isEqualTo(MS / 2 + 30_000);
    }
}
