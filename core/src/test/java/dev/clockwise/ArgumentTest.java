package dev.clockwise;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ArgumentTest extends DeviceTest {
    private static final String ECHO = """
            kernel void echo(char c, uchar u, uint n, long l, float f, double d, global double* out) {
                out[0] = c; out[1] = u; out[2] = n; out[3] = l; out[4] = f; out[5] = d;
            }""";

    private void assumeDoubles() {
        assumeTrue(cl.device().extensions().contains("cl_khr_fp64"), "the device has no doubles");
    }

    @Test
    void convertsNumbersWhereNothingIsLostButRounding() {
        assumeDoubles();
        Buffer<double[]> out = cl.buffer(Type.DOUBLE, 6);
        Launch echo =
                build(ECHO).with(-128, 255, 4_000_000_000L, 7, 0.1, 3, out).over(1);
        assertThat(queue.enqueue(echo).read(out)).containsExactly(-128, 255, 4e9, 7, 0.1f, 3);
        queue.enqueue(echo.with("c", 'A')
                .with("u", (byte) -1)
                .with("n", -1)
                .with("l", true)
                .with("d", 0.5f));
        assertThat(queue.read(out)).containsExactly(65, 255, 4294967295.0, 1, 0.1f, 0.5);
    }

    @Test
    void namesKernelParameterExpectedAndGiven() {
        assumeDoubles();
        Launch echo = build(ECHO).with(0, 0, 0, 0, 0, 0, Argument.NULL_BUFFER).over(1);
        Map<String, Runnable> mistakes = Map.of(
                "expects char c but was given int 128: 128 is outside", () -> queue.enqueue(echo.with("c", 128)),
                "expects uchar u but was given int -1", () -> queue.enqueue(echo.with("u", -1)),
                "expects uint n but was given float 1.0", () -> queue.enqueue(echo.with("n", 1f)),
                "expects float f but was given double 1.0E300", () -> queue.enqueue(echo.with("f", 1e300)),
                "expects long l but was given buffer long[1]",
                        () -> queue.enqueue(echo.with("l", cl.buffer(Type.LONG, 1))),
                "expects global double* out but was given long 5", () -> queue.enqueue(echo.with("out", 5L)),
                "given buffer float[2]: its elements are float, not double",
                        () -> queue.enqueue(echo.with("out", cl.buffer(Type.FLOAT, 2))),
                "given double[6]: upload it", () -> queue.enqueue(echo.with("out", new double[6])),
                "given null: for a null pointer pass Argument.NULL_BUFFER", () -> queue.enqueue(echo.with("out", null)),
                "has no parameter missing", () -> queue.enqueue(echo.with("missing", 1)));
        mistakes.forEach((message, mistake) -> assertThatIllegalArgumentException()
                .isThrownBy(mistake::run)
                .withMessageContainingAll("Kernel echo", message));
        assertThatIllegalArgumentException()
                .isThrownBy(() -> kernel("add").with(1))
                .withMessage("Kernel add(int amount, global int* values) takes 2 arguments but was given 1");
    }

    @Test
    void takesArgumentsByName() {
        Buffer<int[]> values = cl.buffer(Type.INT, 1);
        Kernel add = kernel("add");
        assertThat(queue.enqueue(add.with(Map.of("values", values, "amount", 4)).over(1))
                        .read(values))
                .containsExactly(4);
        assertThatIllegalArgumentException()
                .isThrownBy(() -> add.with(Map.of("amount", 4)))
                .withMessageContaining("no value for values");
        assertThat(add.parameters())
                .containsExactly(
                        new Parameter(
                                "amount", "int", "int amount", 4, List.of(new Parameter.Field("", Type.INT, 0, 4))),
                        new Parameter(
                                "values",
                                "int*",
                                "global int* values",
                                4,
                                List.of(new Parameter.Field("", Type.INT, 0, 4))));
    }

    @Test
    void aParameterMayHaveTheNameOfABuiltInFunction() {
        Kernel kernel = build(
                "kernel void k(int length, int step, int _cl_own, global int* min) { *min = length * step + _cl_own; }");
        Buffer<int[]> out = cl.buffer(Type.INT, 1);
        assertThat(kernel.parameters()).map(Parameter::name).containsExactly("length", "step", "_cl_own", "min");
        queue.enqueue(kernel.with(Map.of("length", 2, "step", 3, "_cl_own", 1, "min", out))
                .over(1));
        assertThat(queue.read(out)).containsExactly(7);
    }

    @Test
    void copiesVectorsAndRawBytes() {
        Kernel kernel = build(
                "kernel void k(int2 v, uchar4 raw, global int* maybe, global int4* out) { *out = (int4)(v, raw.w, maybe == 0); }");
        Buffer<int[]> out = cl.buffer(Type.INT4, 1);
        int[] vector = {1, 2};
        byte[] raw = {0, 0, 0, 3};
        Launch launch = kernel.with(vector, Argument.bytes(raw), Argument.NULL_BUFFER, out)
                .over(1);
        vector[0] = 9;
        raw[3] = 9;
        assertThat(queue.enqueue(launch).read(out)).containsExactly(1, 2, 3, 1);
        assertThatIllegalArgumentException()
                .isThrownBy(() -> launch.with("v", new int[3]))
                .withMessageContaining("array of 2");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> launch.with("raw", Argument.bytes(new byte[8])))
                .withMessageContaining("8 bytes");
    }

    @Test
    void seesThroughTypedefs() {
        Kernel kernel = build("""
                typedef float real;
                typedef real scale;
                typedef uint2 pair;
                typedef global real* reals;
                typedef enum { OFF, ON } mode;
                kernel void k(scale by, pair p, mode m, global real* a, reals b) { a[0] = b[0] = by * p.y + m; }""");
        Buffer<float[]> out = cl.buffer(Type.FLOAT, 1);
        Launch launch = kernel.with(1.5, new int[] {0, 4}, 1, out, out).over(1);
        assertThat(queue.enqueue(launch).read(out)).containsExactly(7);
        assertThatIllegalArgumentException().isThrownBy(() -> launch.with("p", 1L));
        for (String pointer : List.of("a", "b")) {
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> launch.with(pointer, cl.buffer(Type.INT, 1)))
                    .withMessageContaining("not float");
        }
    }

    @Test
    void acceptsWhatTheCompilerWillNotDescribe() {
        Kernel kernel = build("""
                struct opaque;
                typedef short small;
                kernel void k(global struct opaque* a, global void* b, small s) { *(global int*) a = *(global int*) b + s; }""");
        Buffer<int[]> values = cl.buffer(new int[] {1});
        assertThat(queue.enqueue(kernel.with(values, values, 2).over(1)).read(values))
                .containsExactly(3);
    }

    @Test
    void resolvesEveryTypedefWhateverElseTheSourceHolds() {
        assumeDoubles();
        String others = IntStream.range(0, 10)
                .mapToObj(i -> "typedef int T%d; kernel void a%d(T%d v) {}".formatted(i, i, i))
                .collect(Collectors.joining("\n"));
        Source source = Source.of(others + """
                struct opaque;
                typedef float real;
                typedef signed char tiny;
                kernel void k(global struct opaque* unused, real v, tiny w, global float* out) { *out = v + w; }""");
        Buffer<double[]> out = cl.buffer(Type.DOUBLE, 1);
        queue.enqueue(cl.build(source.define("float", "double"))
                .kernel("k")
                .with(Argument.NULL_BUFFER, 1.5f, -3, out)
                .over(1));
        assertThat(queue.read(out)).containsExactly(-1.5);
    }

    @Test
    void aKernelMayHaveNoParameters() {
        Source source = Source.of("""
                typedef short small;
                kernel void nothing(void) {}
                __kernel __attribute__((reqd_work_group_size(1, 1, 1))) void none ( ) {}
                kernel void k(small s, global int* out) { *out = s; }""");
        for (Program program : List.of(cl.build(source.uncached()), cl.build(source), cl.build(source))) {
            Buffer<int[]> out = cl.buffer(Type.INT, 1);
            queue.enqueue(program.kernel("nothing").with().over(1))
                    .enqueue(program.kernel("none").with().over(1));
            assertThat(queue.enqueue(program.kernel("k").with(-2, out).over(1)).read(out))
                    .containsExactly(-2);
        }
    }

    @Test
    void checksLocalAndConstantMemory() {
        Kernel reverse = build("""
                kernel void k(local int* tile, constant int* in, global int* out) {
                    tile[get_local_id(0)] = in[get_global_id(0)];
                    barrier(CLK_LOCAL_MEM_FENCE);
                    out[get_global_id(0)] = tile[get_local_size(0) - 1 - get_local_id(0)];
                }""");
        Buffer<int[]> out = cl.buffer(Type.INT, 4);
        Launch launch = reverse.with(
                        Argument.local(Type.INT, 2), cl.buffer(Type.INT, counting(4), Access.READ_ONLY), out)
                .over(4)
                .inGroupsOf(2);
        long limit = cl.device().localMemoryBytes();
        assertThatIllegalArgumentException()
                .isThrownBy(() -> queue.enqueue(launch.with("tile", Argument.localBytes(limit + 1))))
                .withMessageContainingAll("local memory", "has " + limit);
        assertThatIllegalArgumentException()
                .isThrownBy(() -> launch.with("tile", out))
                .withMessageContaining("Argument.local");
        assertThat(queue.enqueue(launch).read(out)).containsExactly(1, 0, 3, 2);
    }

    @Test
    void oneKernelServesManyThreads() {
        Kernel add = kernel("add");
        List<CompletableFuture<int[]>> results = IntStream.rangeClosed(1, 8)
                .mapToObj(amount -> CompletableFuture.supplyAsync(
                        () -> {
                            Queue own = amount % 2 == 0 ? queue : cl.newQueue();
                            Buffer<int[]> values = cl.buffer(Type.INT, 1);
                            IntStream.range(0, 750)
                                    .forEach(i ->
                                            own.enqueue(add.with(amount, values).over(1)));
                            return own.read(values);
                        },
                        task -> new Thread(task).start()))
                .toList();
        assertThat(results)
                .map(result -> result.join()[0])
                .containsExactly(750, 1500, 2250, 3000, 3750, 4500, 5250, 6000);
    }
}
