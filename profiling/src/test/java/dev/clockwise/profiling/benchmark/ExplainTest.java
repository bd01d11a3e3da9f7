package dev.clockwise.profiling.benchmark;

import static dev.clockwise.profiling.benchmark.Experiment.Kind.COLD_CACHE;
import static dev.clockwise.profiling.benchmark.Experiment.Kind.DOUBLED_ATOMICS;
import static dev.clockwise.profiling.benchmark.Experiment.Kind.FLOATS_FOR_DOUBLES;
import static dev.clockwise.profiling.benchmark.Experiment.Kind.GROUP_SIZE;
import static dev.clockwise.profiling.benchmark.Experiment.Kind.SMALLER_RANGE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.clockwise.Argument;
import dev.clockwise.Buffer;
import dev.clockwise.Kernel;
import dev.clockwise.Launch;
import dev.clockwise.Source;
import dev.clockwise.Type;
import dev.clockwise.UserEvent;
import dev.clockwise.error.BuildException;
import dev.clockwise.error.ClException;
import dev.clockwise.profiling.Workbench;
import dev.clockwise.profiling.benchmark.Experiment.Output;
import dev.clockwise.profiling.benchmark.Explanation.Basis;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Explanations of real kernels. Only effects of several times are asserted; {@link JudgementTest} has the rest. */
class ExplainTest extends Workbench {
    @TempDir
    Path folder;

    @BeforeEach
    void needsTimestamps() {
        assumeClock();
    }

    private Benchmark brief() {
        return Benchmark.on(queue).budget(Duration.ofMillis(100));
    }

    /** With more rounds an interval can leave out those that a busy machine disturbed. */
    private Benchmark thorough() {
        return Benchmark.on(queue).budget(Duration.ofSeconds(3));
    }

    private Kernel kernel(String text) {
        return cl.build(Source.of(text)).kernel("k");
    }

    private static List<Experiment> made(Explanation why, Experiment.Kind kind) {
        return why.experiments().stream().filter(each -> each.kind() == kind).toList();
    }

    private static List<Cause.Kind> measured(Explanation why) {
        return why.causes().stream()
                .filter(cause -> cause.basis() == Basis.MEASURED)
                .map(Cause::kind)
                .toList();
    }

    @Test
    void findsThatAPrimeRangeRunsInGroupsOfOneAndSavesWhatItFound() throws IOException {
        int prime = 1_000_003;
        Buffer<int[]> values = cl.buffer(Type.INT, prime);
        Launch launch = kernel("kernel void k(global int* p) { p[get_global_id(0)] += 1; }")
                .with(values)
                .over(prime)
                .named("count");
        Explanation why = thorough().explain(launch);

        assertThat(measured(why)).as("%s", why).containsExactly(Cause.Kind.GROUP_SIZE);
        assertThat(why.bestSpeedup()).isGreaterThan(2);
        assertThat(made(why, GROUP_SIZE)).extracting(Experiment::output).containsOnly(Output.SAME);
        assertThat(why.measurement().bytes()).isEqualTo(8L * prime);
        assertThat(why.toString()).contains("count takes ", "GROUP_SIZE, measured", "roundedUp()", "only inferred");
        assertThat(queue.read(values)).containsOnly(0);

        for (String name : List.of("why.json", "why.html", "why.csv")) {
            why.write(folder.resolve(name));
        }
        assertThat(Explanation.read(folder.resolve("why.json"))).isEqualTo(why);
        assertThat(folder.resolve("why.html")).content().contains("then the rest");
        assertThat(folder.resolve("why.csv")).content().startsWith("experiment,speed-up,low,high,output");
    }

    @Test
    void findsColumnOrderAndNotInTheCure() {
        int side = 2048;
        Kernel kernel = kernel("""
                kernel void k(global int* out, int across, int down) {
                    out[get_global_id(0) * across + get_global_id(1) * down] = across;
                }""");
        Buffer<int[]> out = cl.buffer(Type.INT, (long) side * side);
        Explanation columns =
                thorough().explain(kernel.with(out, side, 1).over(side, side).inGroupsOf(256, 1));
        Explanation rows =
                brief().explain(kernel.with(out, 1, side).over(side, side).inGroupsOf(256, 1));
        assertThat(measured(columns)).as("%s", columns).containsExactly(Cause.Kind.COLUMN_ORDER);
        assertThat(rows.causes()).extracting(Cause::kind).doesNotContain(Cause.Kind.COLUMN_ORDER);
    }

    @Test
    void aKernelThatUsesUpItsInputIsTimedOnTheInputEveryTime() {
        Kernel kernel = kernel("""
                kernel void k(global uint* left, global uint* out) {
                    uint x = 1, i = get_global_id(0);
                    for (uint turn = 0; turn < left[i]; turn++) x = x * 1664525u + (x >> 7);
                    out[i] = x;
                    left[i] = 0;
                }""");
        Buffer<int[]> left = cl.buffer(Type.UINT, 256);
        Launch launch = kernel.with(left, cl.buffer(Type.UINT, 256)).over(256).inGroupsOf(64);
        Duration usedUp = brief().measure(launch).median();
        Explanation why = brief().setUp(left.fill(20_000)).bytes(1234).explain(launch);

        assertThat(why.measurement().samples().min()).isGreaterThan(usedUp.multipliedBy(5));
        assertThat(made(why, GROUP_SIZE)).extracting(Experiment::output).containsOnly(Output.SAME);
        assertThat(why.toString()).contains("1.21 KiB, as stated");
        assertThat(queue.read(left)).containsOnly(0);
    }

    @Test
    void doubledAtomicsLeaveTheSameOutputAlsoWhereTheirResultIsAnIndex() {
        Kernel kernel = kernel("""
                #define COUNT atomic_inc
                kernel void k(global uint* counts, global int* marks) {
                    local int inGroup;
                    atomic_add(&inGroup, 1);
                    marks[COUNT(counts)] = 1;
                    atomic_max(&counts[1 + get_global_id(0) % 2], get_global_id(0));
                }""");
        Explanation why = brief().explain(kernel.with(cl.buffer(Type.UINT, 3), cl.buffer(Type.INT, 4096))
                .over(4096)
                .inGroupsOf(64));
        assertThat(why.facts().atomics()).isTrue();
        assertThat(made(why, DOUBLED_ATOMICS))
                .as("%s", why)
                .extracting(Experiment::output)
                .containsExactly(Output.SAME);
    }

    @Test
    void floatsForDoublesCountOnlyWithinTheUsersTolerance() {
        assumeTrue(cl.device().extensions().contains("cl_khr_fp64"));
        Buffer<float[]> out = cl.buffer(Type.FLOAT, 64);
        Source source = Source.of("""
                kernel void k(global float* out, double step) {
                    REAL sum = 0;
                    for (int i = 0; i < 1000; i++) sum += step * get_global_id(0);
                    out[get_global_id(0)] = sum;
                }""").option("-DREAL=double");
        Launch launch = cl.build(source).kernel("k").with(out, 0.1).over(64).inGroupsOf(64);
        assertThat(made(brief().explain(launch), FLOATS_FOR_DOUBLES))
                .singleElement()
                .satisfies(exact -> {
                    assertThat(exact.output()).isEqualTo(Output.CLOSE);
                    assertThat(exact.difference()).startsWith("out[1] is ").endsWith("not 100");
                });
        assertThat(made(brief().checking(out, 1e-3).explain(launch), FLOATS_FOR_DOUBLES))
                .extracting(Experiment::output)
                .containsExactly(Output.SAME);
    }

    @Test
    void variesNothingThatAHeaderDependsOn() throws IOException {
        Files.writeString(folder.resolve("ids.h"), """
                #define GET(what) get_##what(0)
                int mirrored() { return GET(global_size) - 1 - GET(global_id); }
                """);
        Source source = Source.of("""
                #include "ids.h"
                kernel void k(global int* p, local int* tile, float scale) {
                    tile[GET(local_id)] = 1;
                    p[(int) (scale * mirrored())] = tile[GET(local_id)];
                }""").includeFrom(folder);
        Explanation why = brief().explain(cl.build(source)
                .kernel("k")
                .with(cl.buffer(Type.INT, 1024), Argument.local(Type.INT, 8), 1f)
                .over(1024)
                .inGroupsOf(8));
        assertThat(why.experiments()).extracting(Experiment::kind).containsExactly(COLD_CACHE);
        assertThat(why.toString())
                .contains("it uses local memory", "it uses get_global_size", "rounding may decide the index");
        assertThat(why.facts().localBytes()).isGreaterThanOrEqualTo(32);
        assertThat(why.bestSpeedup()).isEqualTo(1);
    }

    @Test
    void variesNothingInASourceThatItCannotRead() throws IOException {
        Files.writeString(folder.resolve("k.h"), "kernel void k(global int* p) { p[get_global_id(0)] = 1; }");
        Source source = Source.of("#define FILE \"k.h\"\n#include FILE\n").includeFrom(folder);
        Explanation why = brief().explain(cl.build(source)
                .kernel("k")
                .with(cl.buffer(Type.INT, 1024))
                .over(1024));
        assertThat(why.experiments()).extracting(Experiment::kind).containsExactly(COLD_CACHE);
        assertThat(why.facts().sourceRead()).isFalse();
        assertThat(why.leftOut()).isNotEmpty().allMatch(left -> left.reason().contains("only the driver can follow"));
    }

    @Test
    void keepsRequiredGroupsAndSuspectsAPrivateArray() {
        Kernel kernel = kernel("""
                kernel __attribute__((reqd_work_group_size(64, 1, 1))) void k(global int* p) {
                    int seen[512], i = get_global_id(0);
                    for (int j = 0; j < 512; j++) seen[j] = j * i;
                    p[i] = seen[p[i] & 511];
                }""");
        Explanation why = brief().explain(
                        kernel.with(cl.buffer(IntStream.range(0, 1 << 16).toArray()))
                                .over(1 << 16));
        assertThat(why.experiments()).extracting(Experiment::kind).containsExactly(SMALLER_RANGE, COLD_CACHE);
        assertThat(why.facts().privateArrayBytes()).isEqualTo(2048);
        assertThat(why.toString()).contains("PRIVATE_MEMORY, suspected", "requires its group size");
    }

    @Test
    void waitsForWhatTheLaunchWaitsFor() {
        UserEvent input = cl.userEvent();
        Launch launch = add(cl.buffer(Type.INT, 64)).after(input);
        input.fail(new IllegalStateException("no input"));
        assertThatExceptionOfType(ClException.class).isThrownBy(() -> brief().explain(launch));
    }

    @Test
    void refusesAKernelWhoseStateCannotBeCopied() {
        Source source = Source.of("global int calls; kernel void k(global int* p) { p[0] = ++calls; }")
                .option("-cl-std=CL2.0");
        Kernel kernel;
        try {
            kernel = cl.build(source).kernel("k");
        } catch (BuildException e) {
            kernel = Assumptions.abort("the driver has no variables at program scope");
        }
        Launch launch = kernel.with(cl.buffer(Type.INT, 1)).over(1);
        assertThatIllegalArgumentException()
                .isThrownBy(() -> brief().explain(launch))
                .withMessageContaining("variable calls");
    }

    @Test
    void refusesWhatCannotBeLaunchedAndCleansUpWhenCancelled() {
        Buffer<int[]> values = cl.buffer(Type.INT, 64);
        Launch launch = add(values);
        assertThatIllegalArgumentException()
                .isThrownBy(
                        () -> brief().explain(launch.kernel().with(1, values).over(0)))
                .withMessageContaining("no work-items");

        List<String> open = cl.openObjects();
        AtomicInteger asked = new AtomicInteger();
        assertThatExceptionOfType(CancellationException.class)
                .isThrownBy(() ->
                        brief().cancelWhen(() -> asked.incrementAndGet() > 8).explain(launch));
        assertThat(cl.openObjects().stream().filter(object -> !object.contains("queue")))
                .isSubsetOf(open);
        assertThat(Arrays.stream(queue.read(values)).sum()).isZero();

        values.close();
        assertThatIllegalStateException()
                .isThrownBy(() -> brief().explain(launch))
                .withMessageContaining("closed");
    }
}
