package dev.clockwise.profiling.benchmark;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.within;

import dev.clockwise.Buffer;
import dev.clockwise.Command;
import dev.clockwise.Half;
import dev.clockwise.Launch;
import dev.clockwise.Source;
import dev.clockwise.Type;
import dev.clockwise.profiling.Workbench;
import dev.clockwise.profiling.model.Stats;
import dev.clockwise.trace.ResourceKind;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class BenchmarkTest extends Workbench {
    private static final String SCALE = """
            kernel void scale(global const float* in, global float* out) {
                float x = in[get_global_id(0)];
                for (int i = 0; i < WASTE; i++) x = sqrt(x * x);
            #if WASTE == 7
                this does not build;
            #endif
                out[get_global_id(0)] = x * (WASTE == 0 ? 3 : 2);
            }""";

    @TempDir
    Path folder;

    private Benchmark brief() {
        return Benchmark.on(queue).budget(Duration.ofMillis(150));
    }

    @ParameterizedTest
    @EnumSource
    void measuresInEachMode(Mode mode) {
        Measurement measured = brief().mode(mode).items(1000).bytes(4000).measure(lasting(queue, 1));
        assertThat(List.of(
                        measured.samples().min(),
                        measured.median(),
                        measured.samples().max()))
                .isSorted();
        assertThat(measured.median()).isBetween(measured.low(), measured.high());
        assertThat(measured.firstWallNanos()).isGreaterThan(measured.firstExecutionNanos());
        assertThat(measured.gigabytesPerSecond()).isCloseTo(4 * measured.itemsPerSecond() / 1e9, within(1e-9));
        assertThat(measured.toString())
                .contains("spin: ", "Timed " + mode + " on " + cl.device().name(), "M items/s");
    }

    @BeforeEach
    void needsTimestamps() {
        assumeClock();
    }

    @Test
    void theSetUpRunsBeforeEveryRunOfASequence() {
        Buffer<int[]> values = cl.buffer(Type.INT, 1);
        Launch add = add(values);
        Measurement measured = brief().setUp(values.fill(10)).measure(add, add);
        assertThat(measured.name()).isEqualTo("add + add");
        assertThat(queue.read(values)).containsExactly(12);
    }

    @Test
    void aSlowSetUpGetsShortBursts() {
        Measurement measured = brief().setUp(lasting(queue, 20)).measure(add(cl.buffer(Type.INT, 1)));
        assertThat(measured.samples().count()).isLessThan(20);
    }

    @Test
    void aBatchGivesTheTimeOfOneRun() {
        Buffer<int[]> values = cl.buffer(Type.INT, 1);
        Runner runner = new Runner(brief().setup, Variant.of(add(values)), null);
        runner.runFirst();
        runner.useBatch(4);
        assertThat(runner.burst(8)).hasSize(2);
        assertThat(queue.read(values))
                .as("the first run, one to lead in, and two batches")
                .containsExactly(10);
    }

    @Test
    void findsAClearDifferenceEitherWay() throws IOException {
        Launch slow = lasting(queue, 1.5).named("slow");
        Launch fast = lasting(queue, 0.3).named("fast");
        Comparison comparison = Benchmark.on(queue).compare(slow, fast);
        assertThat(comparison.verdict()).isEqualTo(Verdict.FASTER);
        assertThat(comparison.speedup())
                .isGreaterThan(1.5)
                .isBetween(comparison.interval().low(), comparison.interval().high());
        assertThat(comparison.toString()).startsWith("fast against slow: FASTER, speed-up ");
        assertThat(Benchmark.on(queue).compare(fast, slow).verdict()).isEqualTo(Verdict.SLOWER);

        comparison.write(folder.resolve("c.json"));
        assertThat(Comparison.read(folder.resolve("c.json"))).isEqualTo(comparison);
    }

    @Test
    void showsTiesAsTies() throws IOException {
        Launch fast = lasting(queue, 0.3);
        Ranking ranking = Benchmark.on(queue).margin(0.2).rank(lasting(queue, 2).named("slow"), fast, fast);
        assertThat(ranking.entries()).map(Ranking.Entry::rank).containsExactly(1, 1, 3);
        assertThat(ranking.winners()).containsExactlyInAnyOrder("spin #2", "spin #3");
        assertThat(ranking.toString()).contains("1 (tie)");

        for (String name : List.of("r.json", "r.html", "r.csv", "r.txt")) {
            ranking.write(folder.resolve(name));
            assertThat(folder.resolve(name)).content(UTF_8).contains("slow");
        }
        assertThat(Ranking.read(folder.resolve("r.json"))).isEqualTo(ranking);
    }

    @Test
    void disqualifiesWhatComputesSomethingElse() throws IOException {
        Buffer<float[]> out = cl.buffer(new float[] {1, 1, 1});
        Benchmark checked = brief().checking(out, 1e-3);
        assertThat(checked.compare(out.fill(1), out.fill(1.0005f)).disqualified())
                .isEmpty();

        // The output still holds the right answer, which must not save a variant that leaves a part alone.
        queue.enqueue(out.fill(1.0001f));
        Comparison lazy = checked.compare(out.fill(1), out.range(0, 2).fill(1).named("lazy"));
        assertThat(lazy.disqualified())
                .containsExactly(new Ranking.Disqualified("lazy", "output[2] is 0, not 1 as with fill"));
        assertThat(lazy.verdict()).isEqualTo(Verdict.INCONCLUSIVE);
        assertThat(checked.rank(out.fill(2), out.fill(Float.NaN).named("broken"))
                        .winners())
                .containsExactly("fill");

        Command elsewhere = cl.buffer(Type.FLOAT, 3).fill(1);
        assertThatIllegalArgumentException()
                .isThrownBy(() -> checked.compare(elsewhere, elsewhere))
                .withMessageContaining("prove nothing");

        lazy.write(folder.resolve("c.json"));
        assertThat(Comparison.read(folder.resolve("c.json"))).isEqualTo(lazy);
    }

    @Test
    void comparesEveryKindOfElement() {
        record Point(float x, int id) {}
        assertThat(Differences.first(Type.FLOAT3, new float[] {1, 2, 3, 0}, new float[] {1, 2, 3, 9}, 0))
                .isNull();
        assertThat(Differences.first(Type.UCHAR, new byte[] {127}, new byte[] {-128}, 0.01))
                .isNull();
        assertThat(Differences.first(
                        Type.HALF, new short[] {Half.fromFloat(1)}, new short[] {Half.fromFloat(1.5f)}, 0.1))
                .contains("is 1.5");
        assertThat(Differences.first(Type.LONG, new long[] {1L << 60}, new long[] {(1L << 60) + 1}, 0))
                .isNotNull();
        assertThat(Differences.first(
                        Type.struct(Point.class),
                        new Point[] {new Point(1, 2)},
                        new Point[] {new Point(1.01f, 3)},
                        0.1))
                .isEqualTo("output[0].id is 3, not 2");
    }

    private static Measurement measured(String process, String device, double nanos) {
        return new Measurement(
                "k",
                device,
                "p",
                "1",
                Mode.BACK_TO_BACK,
                1,
                new Estimate(nanos, 0.999 * nanos, 1.001 * nanos),
                Stats.EMPTY,
                1,
                2,
                Measurement.Stop.PRECISION_REACHED,
                List.of(),
                0,
                0,
                List.of(new Measurement.Run(process, nanos, 0.003)),
                List.of(nanos));
    }

    @Test
    void resultsOfSeveralJvmsCombineIntoABaseline() throws IOException {
        Measurement.combine(List.of(measured("a", "gpu", 980), measured("b", "gpu", 1000), measured("c", "gpu", 1020)))
                .write(folder.resolve("base.json"));
        Measurement baseline = Measurement.read(folder.resolve("base.json"));

        assertThat(baseline.median()).hasNanos(1000);
        assertThat(baseline.spreadWithinProcess()).isEqualTo(0.003);
        assertThat(baseline.spreadBetweenProcesses().orElseThrow()).isCloseTo(0.02, within(0.001));
        assertThat(measured("d", "gpu", 1200).against(baseline).verdict()).isEqualTo(Verdict.SLOWER);
        assertThat(measured("d", "gpu", 1030).against(baseline, 0.01).verdict()).isEqualTo(Verdict.INCONCLUSIVE);
        assertThat(measured("d", "gpu", 1030)
                        .against(measured("a", "gpu", 1000))
                        .verdict())
                .isEqualTo(Verdict.SAME);
        assertThatIllegalArgumentException()
                .isThrownBy(() -> measured("d", "cpu", 1000).against(baseline))
                .withMessageContainingAll("on gpu", "on cpu");
    }

    @Test
    void theTunerSkipsWhatFailsOrIsWrongAndFindsTheFastest() throws IOException {
        Buffer<float[]> in = cl.buffer(Type.FLOAT, cl.device().computeUnits() * 1024L);
        Buffer<float[]> out = cl.buffer(Type.FLOAT, in.length());
        queue.enqueue(in.fill(2));
        List<Tuner.Progress> steps = new ArrayList<>();
        long programs = cl.resources().handles(ResourceKind.PROGRAM);

        Tuning tuning = Tuner.of(brief().checking(out, 1e-3), Source.of(SCALE), "scale")
                .define("WASTE", 0, 600, 7, 1)
                .parameter("group", 64, 7, 32, 16)
                .where(configuration -> configuration.get("group") != 16)
                .reference(out.fill(4))
                .onProgress(steps::add)
                .tune((kernel, configuration) ->
                        kernel.with(in, out).over(in.length()).inGroupsOf(configuration.get("group")));

        assertThat(tuning.best().get("WASTE")).isOne();
        assertThat(tuning.trials()).hasSize(4);
        assertThat(tuning.skipped()).hasSize(8);
        assertThat(tuning.toString()).contains("output[0] is 6, not 4 as with fill", "error", "multiple of the group");
        assertThat(steps).contains(new Tuner.Progress("trying", 12, 12)).endsWith(new Tuner.Progress("final", 2, 2));
        assertThat(cl.resources().handles(ResourceKind.PROGRAM)).isEqualTo(programs);
        tuning.write(folder.resolve("t.json"));
        assertThat(Tuning.read(folder.resolve("t.json"))).isEqualTo(tuning);
    }

    @Test
    void aRunCanBeCancelled() {
        Buffer<float[]> values = cl.buffer(Type.FLOAT, 64);
        AtomicBoolean cancelled = new AtomicBoolean();
        Tuner tuner = Tuner.of(brief().cancelWhen(cancelled::get), Source.of(SCALE), "scale")
                .define("WASTE", 1, 2)
                .onProgress(step -> cancelled.set(true));
        assertThatExceptionOfType(CancellationException.class)
                .isThrownBy(() ->
                        tuner.tune((kernel, c) -> kernel.with(values, values).over(64)));
        assertThat(cl.resources().handles(ResourceKind.PROGRAM)).isZero();

        Thread.currentThread().interrupt();
        assertThatExceptionOfType(CancellationException.class).isThrownBy(() -> brief().measure(values.fill(0)));
        assertThat(Thread.interrupted()).isTrue();
    }
}
