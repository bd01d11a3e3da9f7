package dev.clockwise.profiling;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.clockwise.Buffer;
import dev.clockwise.Context;
import dev.clockwise.Event;
import dev.clockwise.Launch;
import dev.clockwise.Source;
import dev.clockwise.Type;
import dev.clockwise.UserEvent;
import dev.clockwise.profiling.model.CommandStats;
import dev.clockwise.profiling.model.HostStats;
import dev.clockwise.profiling.model.Overlap;
import dev.clockwise.profiling.model.Profile;
import dev.clockwise.profiling.model.Repetition;
import dev.clockwise.profiling.model.Spent;
import dev.clockwise.profiling.model.Stats;
import dev.clockwise.profiling.model.ThreadAccount;
import dev.clockwise.profiling.model.Timeline;
import dev.clockwise.support.ForkedJvm;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ProfilerTest extends Workbench {
    @Test
    void statisticsAreThoseOfTheEvents() {
        assumeClock();
        Launch launch = cl.build(Source.of(KERNELS))
                .kernel("add")
                .with(1, cl.buffer(Type.INT, 1000))
                .over(1000);
        List<Event> events = new ArrayList<>();
        CommandStats add = profile(
                        () -> times(300, () -> events.add(queue.submit(launch).await())))
                .command("add");

        LongSummaryStatistics expected = events.stream()
                .mapToLong(event -> event.timing().execution().toNanos())
                .summaryStatistics();
        Stats execution = add.execution();
        assertThat(List.of(execution.count(), execution.minNanos(), execution.maxNanos(), execution.totalNanos()))
                .containsExactly(300L, expected.getMin(), expected.getMax(), expected.getSum());
        assertThat(add.first().total()).isEqualTo(events.get(0).timing().execution());
        assertThat(add.steady().count()).isEqualTo(299);
        assertThat(add.queueDelay().totalNanos())
                .isEqualTo(events.stream()
                        .mapToLong(event -> event.timing().queueDelay().toNanos())
                        .sum());
        assertThat(add.startDelay().count()).isEqualTo(300);
    }

    @Test
    void aReportNeverWaitsAndOutlivesProfilerAndContext() {
        Launch launch = add(cl.buffer(Type.INT, 1));
        Profiler profiler = Profiler.attach(cl);
        UserEvent gate = cl.userEvent();
        queue.enqueue(launch).finish().enqueue(launch.after(gate)).enqueue(launch);

        Report early = profiler.report();
        gate.complete();
        cl.close();
        assertThat(profiler.report().command("add").count()).isEqualTo(3);
        profiler.close();

        assertThat(List.of(early.pending(), early.command("add").count())).containsExactly(2L, 1L);
        assertThat(early.toString()).contains("2 commands are pending");
        assertThat(profiler.report().pending()).isZero();
        assertThat(profiler.report().wallTime()).isEqualTo(profiler.report().wallTime());
        assertThatIllegalArgumentException()
                .isThrownBy(() -> early.command("sum"))
                .withMessageContaining("[add]");
    }

    @Test
    void failedCommandsAreCountedButNotTimed() {
        assumeClock();
        Launch launch = add(cl.buffer(Type.INT, 1));
        UserEvent gate = cl.userEvent();
        gate.fail(new IOException());
        CommandStats add = profile(
                        () -> assertThatThrownBy(queue.enqueue(launch).enqueue(launch.after(gate))::finish))
                .command("add");
        assertThat(List.of(add.count(), add.failed(), add.execution().count())).containsExactly(2L, 1L, 1L);
    }

    @Test
    void blockedTimeIsChargedToTheCommandThatWasRunning() {
        assumeClock();
        Launch slow = lasting(queue, 100);
        Buffer<int[]> values = cl.buffer(Type.INT, 100);
        Report report = profile(() -> {
            queue.enqueue(slow).read(values);
            idle(30);
        });
        ThreadAccount main = report.threads().get(0);
        Duration kernel = report.command("spin").execution().total();

        assertThat(main.wall()).isEqualTo(report.wallTime());
        assertThat(main.time(Spent.WAITING_FOR_KERNELS)).isBetween(kernel.dividedBy(2), kernel);
        assertThat(main.time(Spent.WAITING_FOR_TRANSFERS)).isLessThan(kernel.dividedBy(2));
        assertThat(main.time(Spent.USER_CODE)).isGreaterThanOrEqualTo(Duration.ofMillis(30));
        assertThat(report.devices().get(0).busy())
                .isEqualTo(kernel.plus(report.command("read").execution().total()));
        assertThat(report.calls()).map(HostStats::name).contains("clEnqueueNDRangeKernel", "clEnqueueReadBuffer");
    }

    @Test
    void waitingForNoCommandIsUnexplainedAndEachThreadHasItsAccount() {
        UserEvent gate = cl.userEvent();
        Report report = profile(() -> {
            CompletableFuture<Event> waited =
                    CompletableFuture.supplyAsync(gate::await, task -> new Thread(task, "patient").start());
            idle(200);
            gate.complete();
            waited.join();
        });
        ThreadAccount patient = report.threads().get(1);
        assertThat(patient.name()).isEqualTo("patient");
        assertThat(patient.time(Spent.UNEXPLAINED)).isEqualTo(patient.wall()).isPositive();
    }

    @Test
    void aWaitThatIsStillGoingOnIsNotTheUsersCode() {
        UserEvent gate = cl.userEvent();
        try (Profiler profiler = Profiler.attach(cl)) {
            CompletableFuture<Report> meanwhile = CompletableFuture.supplyAsync(() -> {
                idle(300);
                return profiler.report();
            });
            CompletableFuture<Void> opened = meanwhile.thenRun(gate::complete);
            gate.await();
            opened.join();
            ThreadAccount main = meanwhile.join().threads().get(0);
            assertThat(main.time(Spent.UNEXPLAINED)).isGreaterThan(main.time(Spent.USER_CODE));
            assertThat(main.wall()).isEqualTo(meanwhile.join().wallTime());
        }
    }

    @Test
    void theAccountAndBusyTimeCoverAllOfALongRun() {
        assumeClock();
        Launch launch = add(cl.buffer(Type.INT, 1));
        try (Profiler profiler = Profiler.options().timelineLimit(100).attach(cl)) {
            times(400, () -> {
                times(100, () -> queue.enqueue(launch));
                queue.finish();
            });
            Report report = profiler.report();
            long total = report.command("add").totalNanos();
            assertThat(report.threads().get(0).wall()).isEqualTo(report.wallTime());
            assertThat(report.devices().get(0).busyNanos()).isBetween(total * 9 / 10, total * 101 / 100);
            assertThat(report.profile().timeline().commands()).hasSize(100);
            assertThat(report.toString()).contains("leaves out " + (39_900 + 40_300));
        }
    }

    @Test
    void namesBeyondTheLimitAreCountedTogether() {
        Launch launch = add(cl.buffer(Type.INT, 1));
        Report report = profile(() -> {
            IntStream.range(0, Profile.MAX_NAMES + 50).forEach(i -> queue.enqueue(launch.named("frame " + i)));
            queue.finish();
        });
        assertThat(report.commands()).hasSize(Profile.MAX_NAMES + 1);
        assertThat(report.command(Profile.OTHER).count()).isEqualTo(50);
        assertThat(report.toString()).contains("50 commands or regions came after the limit");
    }

    @Test
    void regionsNestAndTransfersHaveARate() {
        assumeClock();
        Buffer<int[]> values = cl.scratch(Type.INT, 1 << 20);
        try (Profiler profiler = Profiler.attach(cl)) {
            try (var outer = profiler.region("frame")) {
                times(2, () -> {
                    try (var inner = profiler.region("upload")) {
                        queue.write(values, new int[1 << 20]);
                    }
                });
            }
            Report report = profiler.report();
            CommandStats write = report.command("write");
            assertThat(report.region("upload").count()).isEqualTo(2);
            assertThat(report.region("frame").total())
                    .isGreaterThan(report.region("upload").total());
            assertThat(write.gigabytesPerSecond())
                    .isEqualTo((8 << 20) / (double) write.execution().totalNanos());
        }
    }

    @Test
    void severalContextsShareOneTimeline() {
        assumeClock();
        try (Context other = Context.create()) {
            Launch here = lasting(queue, 5);
            Launch there = lasting(other.queue(), 5);
            try (Profiler profiler = Profiler.attach(cl, other)) {
                queue.enqueue(here).finish();
                other.queue().enqueue(there).finish();
                List<Timeline.Run> runs = profiler.report().profile().timeline().commands();
                assertThat(runs).map(Timeline.Run::queue).containsExactly("default queue", "default queue #2");
                assertThat(profiler.report().overlaps())
                        .singleElement()
                        .extracting(Overlap::nanos)
                        .isEqualTo(0L);
            }
        }
    }

    @Test
    void samplingCountsAllAndTimesWhatIsNewOrLong() {
        assumeClock();
        Launch tiny = add(cl.buffer(Type.INT, 1));
        Launch slow = lasting(queue, 1);
        try (Profiler profiler = Profiler.options().sampled().attach(cl)) {
            times(20, () -> {
                times(1000, () -> queue.enqueue(tiny));
                queue.enqueue(slow).finish();
            });
            queue.enqueue(tiny.inGroupsOf(1).named("new")).finish();
            Report report = profiler.report();
            assertThat(report.command("add").count()).isEqualTo(20_000);
            assertThat(report.command("add").execution().count()).isBetween(100L, 10_000L);
            assertThat(report.command("add").totalNanos())
                    .isGreaterThan(report.command("add").execution().totalNanos());
            assertThat(report.command("spin").execution().count()).isEqualTo(20);
            assertThat(report.command("new").execution().count()).isOne();
            assertThat(report.toString()).contains("estimates");
        }
    }

    static final class ManyLaunches {
        public static void main(String[] arguments) {
            try (Context cl = Context.create();
                    Profiler profiler = Profiler.attach(cl)) {
                Launch launch = cl.build(Source.of(KERNELS))
                        .kernel("add")
                        .with(1, cl.buffer(Type.INT, 1))
                        .over(1);
                times(600_000, () -> cl.queue().submit(launch));
                cl.queue().finish();
                System.out.println(profiler.report().command("add").execution().count());
            }
        }
    }

    @Test
    void memoryDoesNotGrowWithLaunches() throws Exception {
        assumeClock();
        assertThat(ForkedJvm.of(ManyLaunches.class).options("-Xmx40m").run().lastLine())
                .isEqualTo("600000");
    }

    private static String here() {
        StackTraceElement caller = new Throwable().getStackTrace()[1];
        return caller.getFileName() + ":" + caller.getLineNumber();
    }

    private <T> T noting(String line, List<String> lines, T result) {
        lines.add(line);
        return result;
    }

    @Test
    void aRowNamesTheLineThatEnqueuedMostOfIt() {
        Launch add = add(cl.buffer(Type.INT, 1));
        List<String> lines = new ArrayList<>();
        Report report = profile(() -> {
            queue.enqueue(add);
            for (int i = 0; i < 100; i++) {
                noting(here(), lines, queue.enqueue(add));
            }
            queue.finish();
        });
        assertThat(report.command("add").site()).isEqualTo(lines.getFirst()).startsWith("ProfilerTest.java:");
        assertThat(report.toString()).contains(lines.getFirst());
    }

    @Test
    void onlyUploadsThatAreWhollyAlikeAreRepeatsAndANewBuffersIsOne() {
        int[] table = new Random(1).ints(100_000).toArray();
        Buffer<int[]> values = cl.buffer(table);
        List<String> lines = new ArrayList<>();
        Report same = profile(() ->
                times(10, () -> noting(here(), lines, cl.buffer(table)).close()));
        assertThat(same.command("new buffer"))
                .returns(10L, CommandStats::count)
                .returns(4_000_000L, CommandStats::bytes);
        assertThat(same.profile().repeatedUploads())
                .singleElement()
                .returns(9L, Repetition::count)
                .returns(lines.getFirst(), Repetition::site);
        Report edited = profile(() -> times(10, () -> {
            table[12_345]++;
            queue.write(values, table);
        }));
        assertThat(edited.profile().repeatedUploads()).isEmpty();
    }
}
