package dev.clockwise.profiling.benchmark;

import static org.assertj.core.api.Assertions.assertThat;

import dev.clockwise.Buffer;
import dev.clockwise.Launch;
import dev.clockwise.Source;
import dev.clockwise.Type;
import dev.clockwise.profiling.Workbench;
import dev.clockwise.profiling.benchmark.Experiment.Output;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Outputs are judged against their own scale, whatever unit they are in. */
class OutputScaleTest extends Workbench {
    record Body(double mass, float charge, long id) {}

    private static boolean passes(float[] expected, float... actual) {
        return Differences.first(Type.FLOAT, expected, actual, 1e-4) == null;
    }

    @ParameterizedTest
    @ValueSource(floats = {1e-30f, 1e-7f, 1, 1e12f})
    void theUnitMakesNoDifference(float unit) {
        float[] expected = {unit, -2 * unit, 0, 0, 0};
        assertThat(passes(expected, unit / 4, -2 * unit, 0, 0, 0)).isFalse();
        assertThat(passes(expected, unit, -2 * unit, 0, 0, unit / 100)).isFalse();
        assertThat(passes(expected, 1.00001f * unit, -2 * unit, 0, 0, unit / 1e6f))
                .as("rounding, also where terms cancel")
                .isTrue();
    }

    @ParameterizedTest
    @ValueSource(floats = {1, Float.MAX_VALUE, Float.POSITIVE_INFINITY, Float.NaN})
    void oneLargeValueHidesNothing(float large) {
        assertThat(passes(new float[] {large, 4e-7f}, large, 1e-7f)).isFalse();
        assertThat(passes(new float[] {large, 4e-7f}, large, 4.00001e-7f)).isTrue();
    }

    @Test
    void zerosAloneHaveNoScale() {
        assertThat(passes(new float[] {0}, 1e-20f)).isFalse();
        assertThat(passes(new float[] {0}, -0f)).isTrue();
    }

    @Test
    void eachFieldHasItsOwnScale() {
        Type<Body[]> type = Type.struct(Body.class);
        Body[] expected = {new Body(1e24, 4e-19f, 1L << 60)};
        assertThat(Differences.first(type, expected, new Body[] {new Body(1e24, 1e-19f, 1L << 60)}, 1e-4))
                .startsWith("output[0].charge is ");
        assertThat(Differences.first(type, expected, new Body[] {new Body(1e24, 4e-19f, (1L << 60) + 1)}, 0))
                .isEqualTo("output[0].id is 1152921504606846977, not 1152921504606846976");
    }

    @Test
    void largeIntegersExcuseNoErrorInSmallOnes() {
        assertThat(Differences.first(Type.INT, new int[] {1 << 20, 1 << 20, 3}, new int[] {1 << 20, 1 << 20, 4}, 1e-4))
                .isEqualTo("output[2] is 4, not 3");
    }

    @Test
    void theTunerSkipsATinyResultThatIsWrong() {
        assumeClock();
        Buffer<float[]> out = cl.buffer(Type.FLOAT, 64);
        Benchmark checked = Benchmark.on(queue).budget(Duration.ofMillis(20)).checking(out, 1e-6);
        Source source = Source.of("kernel void k(global float* out) { out[get_global_id(0)] = 4e-7f / STEP; }");
        Tuning tuning = Tuner.of(checked, source, "k")
                .define("STEP", 1, 4)
                .tune((kernel, _) -> kernel.with(out).over(64));
        assertThat(tuning.skipped()).map(Ranking.Disqualified::name).containsExactly("STEP=4");
        assertThat(checked.compare(out.fill(4e-7f), out.fill(1e-7f)).disqualified())
                .hasSize(1);
    }

    @Test
    void explainJudgesAgainstTheWholeBuffer() {
        int last = 1 << 20; // alone in the second piece that is compared
        Buffer<float[]> out = cl.buffer(Type.FLOAT, last + 1);
        queue.enqueue(out.range(0, last).fill(4e-7f));
        Launch launch = cl.build(Source.of("kernel void k(global float* out, int i, float x) { out[i] = x; }"))
                .kernel("k")
                .with(out, last, 1e-15f)
                .over(1);
        try (Workspace workspace = new Workspace(new Waits(queue, () -> false))) {
            Sandbox sandbox = new Sandbox(workspace, launch, List.of());
            Launch copy = launch.kernel().with(sandbox.arguments.toArray()).over(1);
            sandbox.expectOutputOf(copy);
            queue.enqueue(copy.with("x", -1e-15f));
            assertThat(sandbox.match(_ -> false, 1e-6).output()).isEqualTo(Output.SAME);
            queue.enqueue(copy.with("x", 1e-7f));
            assertThat(sandbox.match(_ -> false, 1e-6).output()).isEqualTo(Output.DIFFERENT);
        }
    }
}
