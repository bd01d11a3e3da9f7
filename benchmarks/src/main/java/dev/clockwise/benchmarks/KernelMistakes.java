package dev.clockwise.benchmarks;

import static dev.clockwise.benchmarks.SlowProgram.kernel;

import dev.clockwise.Buffer;
import dev.clockwise.Context;
import dev.clockwise.Kernel;
import dev.clockwise.Launch;
import dev.clockwise.Type;
import dev.clockwise.benchmarks.SlowProgram.Versions;
import dev.clockwise.samples.Data;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.Function;
import java.util.function.IntFunction;

/** Mistakes in a kernel or its range. */
final class KernelMistakes {
    static final List<SlowProgram> ALL = List.of(
            new SlowProgram(
                    "a prime range with no group size",
                    Set.of("POOR_GROUP_SIZE", "GROUP_SIZE"),
                    KernelMistakes::primeRange),
            new SlowProgram("groups of 8", Set.of("POOR_GROUP_SIZE", "GROUP_SIZE"), cl -> groups(cl, 8)),
            new SlowProgram("groups of 1", Set.of("POOR_GROUP_SIZE", "GROUP_SIZE"), cl -> groups(cl, 1)),
            new SlowProgram(
                    "all work-items add atomically to two counters", Set.of("ATOMICS"), KernelMistakes::atomics),
            new SlowProgram("a 2 KB private array", Set.of("PRIVATE_MEMORY"), KernelMistakes::privateArray),
            new SlowProgram("a matrix walked by columns", Set.of("COLUMN_ORDER"), KernelMistakes::columns),
            new SlowProgram("doubles where floats would do", Set.of("DOUBLES"), KernelMistakes::doubles));

    private static final String SCALE = """
        kernel void scale(global float* x, int length) {
            int i = get_global_id(0);
            if (i < length) x[i] = 2 * x[i] + 1;
        }""";

    private KernelMistakes() {}

    private static Versions primeRange(Context cl) {
        int prime = 4_000_037;
        Launch launch =
                kernel(cl, SCALE).with(cl.buffer(Type.FLOAT, prime), prime).over(prime);
        return Versions.of(cl, 5, launch, launch.inGroupsOf(256).roundedUp());
    }

    private static Versions groups(Context cl, int size) {
        Launch launch =
                kernel(cl, SCALE).with(cl.buffer(Type.FLOAT, 1 << 22), 1 << 22).over(1 << 22);
        return Versions.of(cl, 10, launch.inGroupsOf(size), launch.inGroupsOf(256));
    }

    private static Versions atomics(Context cl) {
        int length = 1 << 22;
        Buffer<float[]> values = cl.buffer(Data.random(length, 1));
        Launch slow = kernel(cl, """
        kernel void count(global const float* values, global int* counts) {
            atomic_inc(&counts[values[get_global_id(0)] > 0.5f]);
        }""").with(values, cl.buffer(Type.INT, 2)).over(length);
        Launch cured =
                kernel(cl, """
        kernel void count(global const float16* values, global int* counts) {
            int16 above = -(values[get_global_id(0)] > 0.5f);
            int8 a = above.lo + above.hi;
            int4 b = a.lo + a.hi;
            counts[get_global_id(0)] = b.x + b.y + b.z + b.w;
        }""").with(values, cl.buffer(Type.INT, length / 16)).over(length / 16);
        return Versions.of(cl, 2, slow, cured);
    }

    private static Versions privateArray(Context cl) {
        Buffer<int[]> keys = cl.buffer(new Random(1).ints(1 << 18, 0, 512).toArray());
        Buffer<float[]> out = cl.buffer(Type.FLOAT, keys.length());
        Kernel slow = kernel(cl, """
        kernel void weigh(global const int* keys, global float* out) {
            int id = get_global_id(0);
            float weights[512];
            for (int i = 0; i < 512; i++) weights[i] = i * 0.25f + id;
            out[id] = weights[keys[id]];
        }""");
        Kernel cured = kernel(cl, """
        kernel void weigh(global const int* keys, global float* out) {
            int id = get_global_id(0);
            out[id] = keys[id] * 0.25f + id;
        }""");
        return Versions.of(
                cl,
                4,
                slow.with(keys, out).over(keys.length()),
                cured.with(keys, out).over(keys.length()));
    }

    private static Versions columns(Context cl) {
        Buffer<float[]> matrix = cl.buffer(Type.FLOAT, 4096 * 4096);
        IntFunction<Launch> alongRows = dimension -> kernel(
                        cl,
                        "kernel void shift(global float* m) { m[get_global_id(%d) * 4096 + get_global_id(%d)] += 1; }"
                                .formatted(1 - dimension, dimension))
                .with(matrix)
                .over(4096, 4096)
                .inGroupsOf(128, 1);
        return Versions.of(cl, 2, alongRows.apply(1), alongRows.apply(0));
    }

    private static Versions doubles(Context cl) {
        Buffer<float[]> values = cl.buffer(Data.random(1 << 19, 1));
        Function<String, Launch> in =
                type -> kernel(cl, """
        kernel void smooth(global float* values) {
            T x = values[get_global_id(0)];
            for (int i = 0; i < 16; i++) x = sqrt(x + 1) / (x + 2);
            values[get_global_id(0)] = x;
        }""".replace("T x", type + " x")).with(values).over(values.length());
        return Versions.of(cl, 2, in.apply("double"), in.apply("float"));
    }
}
