package dev.clockwise.profiling;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.clockwise.profiling.internal.record.Recording;
import dev.clockwise.profiling.model.CommandStats;
import dev.clockwise.profiling.model.Finding;
import dev.clockwise.profiling.model.Finding.Kind;
import dev.clockwise.profiling.model.ThreadAccount;
import dev.clockwise.trace.Activity;
import dev.clockwise.trace.CallRecord;
import dev.clockwise.trace.ClCall;
import dev.clockwise.trace.CommandInfo;
import dev.clockwise.trace.CommandKind;
import dev.clockwise.trace.CommandRecord;
import dev.clockwise.trace.DeviceInfo;
import dev.clockwise.trace.DeviceType;
import dev.clockwise.trace.Extent;
import dev.clockwise.trace.LaunchShape;
import dev.clockwise.trace.QueueInfo;
import dev.clockwise.trace.ResourceKind;
import dev.clockwise.trace.Span;
import dev.clockwise.trace.Timing;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Findings and wording on made-up timings, which no busy machine can distort. */
class ScriptedFindingsTest {
    private static final long US = 1000;

    private final Script script = new Script(false);
    private final Recording recording = script.recording;
    private final QueueInfo queue = Script.queue(1, 1);
    private long now;

    private void span(Activity activity, long nanos) {
        recording.spanEnded(new Span(activity, "call", queue, Script.ORIGIN + now, Script.ORIGIN + now + nanos, null));
        now += nanos;
    }

    private void launch(String kernel, long nanos) {
        span(Activity.ENQUEUE, 10 * US);
        script.run(Script.kernel(kernel), queue, now, nanos, US, t -> t);
        now += nanos;
    }

    private void transfer(CommandKind kind, long bytes) {
        script.run(
                new CommandInfo(kind, "transfer", null, null, 0, bytes, 0),
                queue,
                now + 10 * US,
                2 * US,
                10 * US,
                t -> t);
        span(Activity.TRANSFER, 25 * US);
    }

    private void call(ClCall call, long handles) {
        recording.callReturned(new CallRecord(call, Script.ORIGIN + now, Script.ORIGIN + now + US, 1));
        recording.resourcesChanged(ResourceKind.BUFFER, handles, handles);
        span(Activity.ALLOCATE, 100 * US);
    }

    private List<Kind> kinds() {
        return script.report(now).findings().stream().map(Finding::kind).toList();
    }

    @Test
    void theReportOpensWithTheKernelThatTookTheTime() {
        launch("blur", 6000 * US);
        launch("sharpen", 2000 * US);
        now = 10_000 * US;
        assertThat(script.report(now).toString().lines().skip(1).findFirst())
                .contains(
                        "device 1 was busy for 80% of the time, most of all with the kernel blur (6.00 ms), of which Benchmark.explain(launch) can say why.");
    }

    @Test
    void orWithWhatTheHostDid() {
        assertThat(script.report(1).summary()).isEqualTo("No command was timed.");
        span(Activity.BUILD, 9000 * US);
        span(Activity.ALLOCATE, 1000 * US);
        assertThat(script.report(10_000 * US).summary())
                .isEqualTo("The largest part of the host's time, 90%, went on building.");
    }

    @ParameterizedTest
    @CsvSource({"1, true", "3, true", "8, true", "50, false"})
    void aReadEveryFewLaunchesIsAWaitForEach(int launches, boolean found) {
        for (int round = 0; round < 100; round++) {
            for (int i = 0; i < launches; i++) {
                launch("step", 5 * US);
            }
            transfer(CommandKind.READ, 128);
        }
        assertThat(kinds().contains(Kind.SYNC_EVERY_LAUNCH)).isEqualTo(found);
        assertThat(kinds()).doesNotContain(Kind.SMALL_TRANSFERS);
    }

    @ParameterizedTest
    @CsvSource({"1024, true", "1048576, false"})
    void manyTransfersAreAFindingIfTheyAreSmall(long bytes, boolean found) {
        for (int i = 0; i < 1000; i++) {
            transfer(CommandKind.WRITE, bytes);
        }
        launch("sum", 100 * US);
        assertThat(kinds().contains(Kind.SMALL_TRANSFERS)).isEqualTo(found);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void buffersAreChurnedOnlyIfFewAreLiveAtOnce(boolean oneAtATime) {
        for (int i = 0; i < 100; i++) {
            call(ClCall.CREATE_BUFFER, 1);
            if (oneAtATime) {
                call(ClCall.RELEASE_MEMORY, -1);
            }
        }
        for (int i = 0; !oneAtATime && i < 100; i++) {
            call(ClCall.RELEASE_MEMORY, -1);
        }
        assertThat(kinds().contains(Kind.ALLOCATION_CHURN)).isEqualTo(oneAtATime);
    }

    @Test
    void aLeakIsAFindingInARunThatIsMostlyIdle() {
        for (int i = 0; i < 30; i++) {
            call(ClCall.CREATE_BUFFER, 1);
            launch("step", US);
        }
        now += 3_600_000_000L * US;
        assertThat(kinds()).containsExactly(Kind.RESOURCE_GROWTH);
    }

    @Test
    void threadsWithoutANameShareOneAccountThatAgreesWithTheTable() throws InterruptedException {
        for (int i = 0; i < 600; i++) {
            Thread.startVirtualThread(() -> launch("score", 2 * US)).join();
        }
        Report report = script.report(now);
        assertThat(report.threads())
                .hasSize(2)
                .last()
                .returns("(unnamed)", ThreadAccount::name)
                .returns(600L, ThreadAccount::launches);
        assertThat(report.findings()).singleElement().asString().contains("600 launches ran for 2.00 µs each");
    }

    @Test
    void whatWasNotMeasuredIsNotPrintedAsAFigure() {
        script.run(Script.kernel("adopted"), Script.queue(2, 1), 0, US, US, _ -> null);
        transfer(CommandKind.MIGRATE, 1 << 30);
        List<String> lines = script.report(now).toString().lines().toList();
        assertThat(lines)
                .anyMatch(line -> line.contains("without CL_QUEUE_PROFILING_ENABLE") && line.contains("queue 2"))
                .noneMatch(line -> line.contains("GB/s"));
        assertThat(lines)
                .filteredOn(line -> line.contains("adopted"))
                .singleElement()
                .asString()
                .doesNotContain(" ns");
    }

    private void launch(CommandInfo kernel, QueueInfo on, long nanos) {
        script.run(kernel, on, now, nanos, US, t -> t);
        now += nanos;
    }

    private static QueueInfo on(DeviceType type) {
        return new QueueInfo(7, "queue", new DeviceInfo(7, "device", type, "v", "p", "1", 8, 1), true, false);
    }

    private static CommandInfo kernel(long items, long group, long privateBytes) {
        LaunchShape shape = new LaunchShape(1, new Extent(items, 1, 1), group == 0 ? null : new Extent(group, 1, 1));
        return new CommandInfo(CommandKind.KERNEL, "k", "k", shape, 0, 0, privateBytes);
    }

    @ParameterizedTest
    @CsvSource({
        "DISCRETE_GPU, 4000037, 0, 0, 5, POOR_GROUP_SIZE",
        "DISCRETE_GPU, 4000000, 8, 0, 5, POOR_GROUP_SIZE",
        "DISCRETE_GPU, 4000000, 0, 0, 5, ",
        "DISCRETE_GPU, 4000000, 32, 64, 5, ",
        "DISCRETE_GPU, 4000000, 128, 2048, 5, PRIVATE_MEMORY",
        "CPU, 4000037, 0, 2048, 5, POOR_GROUP_SIZE",
        "CPU, 4000037, 0, 2048, 500, "
    })
    void aKernelsGroupsAndPrivateMemoryAreJudgedByItsDevice(
            DeviceType type, long items, long group, long privateBytes, long millis, Kind expected) {
        launch(kernel(items, group, privateBytes), on(type), millis * 1000 * US);
        assertThat(kinds())
                .containsExactlyElementsOf(Stream.ofNullable(expected).toList());
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aSlowStretchIsFoundWithItsTimesInALongOrIdleRun(boolean busy) {
        Runnable rest = () -> {
            for (int i = 0; i < 200; i++) {
                if (busy) {
                    launch(Script.kernel("healthy"), queue, 20_000 * US);
                } else {
                    now += 20_000 * US;
                }
            }
        };
        rest.run();
        long start = now;
        for (int i = 0; i < 20_000; i++) {
            transfer(CommandKind.WRITE, 64);
        }
        long end = now;
        rest.run();
        assertThat(script.report(now).findings()).singleElement().satisfies(finding -> {
            assertThat(finding.kind()).isEqualTo(Kind.SMALL_TRANSFERS);
            assertThat(finding.commands()).containsExactly("transfer");
            assertThat(finding.stretch().startNanos()).isCloseTo(start, within(now / 8));
            assertThat(finding.stretch().endNanos()).isCloseTo(end, within(now / 8));
            assertThat(finding.atStake().toNanos()).isBetween((end - start) / 2, end - start);
        });
    }

    @Test
    void dataThatGoesInAtTheStartIsNoSlowStretch() {
        for (int i = 0; i < 3; i++) {
            launch(new CommandInfo(CommandKind.WRITE, "write", null, null, 0, 1 << 30, 0), queue, 100_000 * US);
        }
        for (int i = 0; i < 200; i++) {
            launch(Script.kernel("healthy"), queue, 20_000 * US);
        }
        assertThat(kinds()).isEmpty();
    }

    @Test
    void transfersBesideKernelsAreAtStakeOnlyWhereTheyStickOut() {
        for (int i = 0; i < 10; i++) {
            script.run(Script.kernel("k"), Script.queue(2, 1), now, 6000 * US, US, t -> t);
            launch(new CommandInfo(CommandKind.WRITE, "write", null, null, 0, 1 << 28, 0), queue, 10_000 * US);
        }
        assertThat(script.report(now).findings()).singleElement().satisfies(finding -> {
            assertThat(finding.atStake()).isCloseTo(Duration.ofMillis(40), Duration.ofMillis(1));
            assertThat(finding.cure()).doesNotContain("overlap");
        });
    }

    @ParameterizedTest
    @CsvSource({"1, true", "8, false"})
    void kernelsSideBySideOnOneQueueLeaveNothingIdle(int atOnce, boolean found) {
        for (int i = 0; i < atOnce; i++) {
            script.run(kernel(1, 1, 0), on(DeviceType.CPU), 0, 10_000 * US, US, t -> t);
        }
        now = 10_000 * US;
        assertThat(kinds().contains(Kind.LOW_PARALLELISM)).isEqualTo(found);
    }

    @Test
    void trackedCommandsAreBusyTimeHoweverLateTheyAreCollected() {
        CommandInfo tracked = new CommandInfo(CommandKind.EXTERNAL, "raw", null, null, 0, 0, 0);
        for (long at = 0; at < 100_000 * US; at += 1000 * US) {
            long stamp = Script.DEVICE_EPOCH + at;
            long host = Script.ORIGIN + at + 5 * US;
            recording.commandIssued(tracked, queue, false);
            recording.commandFinished(new CommandRecord(
                    tracked,
                    queue,
                    1,
                    host,
                    host,
                    Script.ORIGIN + 100_000 * US,
                    false,
                    false,
                    false,
                    null,
                    new Timing(stamp, stamp, stamp, stamp + 730 * US)));
        }
        assertThat(script.report(100_000 * US).devices().getFirst().busy())
                .isCloseTo(Duration.ofMillis(73), Duration.ofMillis(1));
    }

    @Test
    void aSampledRowWeightsItsPercentilesAndSaysHowFarItsTotalMayBeOff() {
        int covered = 0;
        for (int seed = 0; seed < 20; seed++) {
            Script sampled = new Script(true);
            Random random = new Random(seed);
            long truth = 0;
            for (int i = 0; i < 20_000; i++) {
                long nanos = i % 50 == 0 ? 500 * US : 2 * US + random.nextLong(US);
                sampled.run(kernel(i % 50 == 0 ? 2048 : 1024, 0, 0), queue, truth, nanos, US, t -> t);
                truth += nanos;
            }
            CommandStats row = sampled.report(truth).command("k");
            assertThat(row.steady().percentile(90)).isLessThan(Duration.ofNanos(4 * US));
            assertThat(row.totalErrorNanos()).isBetween(1L, truth / 20);
            covered += Math.abs(row.totalNanos() - truth) <= row.totalErrorNanos() ? 1 : 0;
        }
        assertThat(covered).isGreaterThanOrEqualTo(18);
    }

    @ParameterizedTest
    @CsvSource({"2, LAUNCH_BOUND", "1000, "})
    void launchesBindOnlyKernelsThatAreShorter(long micros, Kind expected) {
        for (int i = 0; i < 500; i++) {
            launch("step", micros * US);
        }
        assertThat(kinds())
                .containsExactlyElementsOf(Stream.ofNullable(expected).toList());
    }

    @Test
    void waitingForEachOfManyLongKernelsIsHealthy() {
        for (int i = 0; i < 30; i++) {
            span(Activity.ENQUEUE, 10 * US);
            script.run(Script.kernel("step"), queue, now, 5000 * US, US, t -> t);
            span(Activity.WAIT, 5020 * US);
        }
        assertThat(kinds()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"quick, UNSTABLE_TIMING", "slow, "})
    void differentTimesAreUnstableOnlyUnderOneName(String second, Kind expected) {
        for (int i = 0; i < 10; i++) {
            launch("quick", 1000 * US);
            launch(second, 8000 * US);
        }
        assertThat(kinds())
                .containsExactlyElementsOf(Stream.ofNullable(expected).toList());
    }

    @ParameterizedTest
    @CsvSource({"60000, NO_OVERLAP", "5000, "})
    void devicesTakeTurnsUnlessTheyMostlyRunTogether(long secondStartMicros, Kind expected) {
        script.run(Script.kernel("first"), queue, 0, 60_000 * US, US, t -> t);
        now = secondStartMicros * US;
        launch(Script.kernel("second"), Script.queue(2, 2), 60_000 * US);
        assertThat(kinds())
                .containsExactlyElementsOf(Stream.ofNullable(expected).toList());
    }
}
