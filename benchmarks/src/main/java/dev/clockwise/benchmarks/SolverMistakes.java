package dev.clockwise.benchmarks;

import static dev.clockwise.benchmarks.SlowProgram.kernel;
import static dev.clockwise.benchmarks.SlowProgram.repeat;
import static dev.clockwise.benchmarks.SlowProgram.times;

import dev.clockwise.Buffer;
import dev.clockwise.Context;
import dev.clockwise.Invocation;
import dev.clockwise.Kernel;
import dev.clockwise.Launch;
import dev.clockwise.Type;
import dev.clockwise.benchmarks.SlowProgram.Versions;
import dev.clockwise.profiling.model.Finding.Kind;
import dev.clockwise.samples.Data;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.IntConsumer;
import java.util.function.Supplier;

/** Mistakes in the loop of a numerical solver. */
final class SolverMistakes {
    static final List<SlowProgram> ALL = List.of(
            new SlowProgram(
                    "a residual read after every three launches", Kind.SYNC_EVERY_LAUNCH, SolverMistakes::residual),
            new SlowProgram("a finish after each time step", Kind.SYNC_EVERY_LAUNCH, SolverMistakes::finishEachStep),
            new SlowProgram("a launch for each row", Kind.LAUNCH_BOUND, SolverMistakes::launchPerRow),
            new SlowProgram("the state copied through the host", Kind.HOST_ROUND_TRIP, SolverMistakes::throughHost),
            new SlowProgram("the same table uploaded in each iteration", Kind.REPEATED_UPLOAD, SolverMistakes::table),
            new SlowProgram("a new buffer in each iteration", Kind.ALLOCATION_CHURN, SolverMistakes::temporaries));

    private static final String RELAX =
            "kernel void relax(global float* x) { size_t i = get_global_id(0); x[i] = x[i] * 0.5f + 1; }";

    private SolverMistakes() {}

    private static Versions residual(Context cl) {
        Buffer<float[]> x = cl.buffer(Type.FLOAT, 4096);
        Launch relax = kernel(cl, RELAX).with(x).over(x.length());
        IntConsumer checkingEvery = rounds -> times(1000, round -> {
            times(3, _ -> cl.queue().enqueue(relax));
            if ((round + 1) % rounds == 0) {
                cl.queue().read(x.range(0, 32));
            }
        });
        return new Versions(() -> checkingEvery.accept(1), () -> checkingEvery.accept(50));
    }

    private static Versions finishEachStep(Context cl) {
        Launch step = kernel(cl, RELAX).with(cl.buffer(Type.FLOAT, 8192)).over(8192);
        return new Versions(() -> times(2000, _ -> cl.queue().enqueue(step).finish()), () -> repeat(cl, 2000, step));
    }

    private static Versions launchPerRow(Context cl) {
        Invocation relax = kernel(cl, RELAX).with(cl.buffer(Type.FLOAT, 8192 * 128));
        Launch row = relax.over(128);
        return new Versions(
                () -> times(8192, y -> cl.queue().enqueue(row.startingAt(128L * y))),
                () -> repeat(cl, 1, relax.over(8192 * 128)));
    }

    private static Versions throughHost(Context cl) {
        float[] state = Data.random(4 << 20, 1);
        Buffer<float[]> now = cl.buffer(state);
        Buffer<float[]> before = cl.buffer(state);
        Launch step = kernel(cl, RELAX).with(now.slice(0, 1 << 16)).over(1 << 16);
        return new Versions(
                () -> times(
                        20,
                        _ -> cl.queue()
                                .write(before, cl.queue().read(now, state))
                                .enqueue(step)),
                () -> times(20, _ -> cl.queue().enqueue(now.copyTo(before)).enqueue(step)));
    }

    private static Versions table(Context cl) {
        float[] values = Data.random(4 << 20, 2);
        Buffer<float[]> table = cl.buffer(values);
        Launch lookUp =
                kernel(cl, """
        kernel void lookUp(global const float* table, global float* out) {
            out[get_global_id(0)] += table[get_global_id(0) * 7];
        }""").with(table, cl.buffer(Type.FLOAT, 1 << 16)).over(1 << 16);
        return new Versions(
                () -> times(40, _ -> cl.queue().write(table, values).enqueue(lookUp)), () -> repeat(cl, 40, lookUp));
    }

    private static Versions temporaries(Context cl) {
        Kernel set = kernel(cl, "kernel void set(global float* x) { x[get_global_id(0)] = 1; }");
        int length = 10 << 20;
        Consumer<Supplier<Buffer<float[]>>> loop = source -> times(25, _ -> {
            try (Buffer<float[]> temporary = source.get()) {
                cl.queue().enqueue(set.with(temporary).over(length)).finish();
            }
        });
        return new Versions(
                () -> loop.accept(() -> cl.buffer(Type.FLOAT, length)),
                () -> loop.accept(() -> cl.scratch(Type.FLOAT, length)));
    }
}
