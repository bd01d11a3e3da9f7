package dev.clockwise.profiling;

import static org.assertj.core.api.Assertions.assertThat;

import dev.clockwise.profiling.internal.record.Recording;
import dev.clockwise.profiling.model.Finding;
import dev.clockwise.profiling.model.Finding.Kind;
import dev.clockwise.profiling.model.ThreadAccount;
import dev.clockwise.trace.Activity;
import dev.clockwise.trace.CallRecord;
import dev.clockwise.trace.ClCall;
import dev.clockwise.trace.CommandInfo;
import dev.clockwise.trace.CommandKind;
import dev.clockwise.trace.QueueInfo;
import dev.clockwise.trace.ResourceKind;
import dev.clockwise.trace.Span;
import java.util.List;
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
                new CommandInfo(kind, "transfer", null, null, 0, bytes), queue, now + 10 * US, 2 * US, 10 * US, t -> t);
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
                .contains("device 1 was busy for 80% of the time, most of all with the kernel blur (6.00 ms).");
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
}
