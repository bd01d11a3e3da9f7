package dev.clockwise.profiling;

import static org.assertj.core.api.Assertions.assertThat;

import dev.clockwise.Buffer;
import dev.clockwise.Command;
import dev.clockwise.Context;
import dev.clockwise.Device;
import dev.clockwise.Launch;
import dev.clockwise.Queue;
import dev.clockwise.Source;
import dev.clockwise.Type;
import dev.clockwise.trace.Timing;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.BeforeEach;

/** A context on the real driver, with kernels whose length can be chosen. */
public abstract class Workbench {
    protected static final String KERNELS = """
            kernel void spin(int rounds, global uint* values) {
                uint x = values[get_global_id(0)];
                for (int i = 0; i < rounds; i++) x = x * 1664525u + (x >> 7) + 1013904223u;
                values[get_global_id(0)] = x;
            }
            kernel void add(int amount, global int* values) { values[get_global_id(0)] += amount; }
            """;

    protected Context cl;
    protected Queue queue;

    @BeforeEach
    void openContext() {
        cl = Context.create();
        queue = cl.queue();
    }

    @AfterEach
    void closeContext() {
        cl.close();
        assertThat(cl.resources().handles()).isEmpty();
    }

    protected void assumeClock() {
        try {
            Timing _ = queue.submit(Command.marker()).timing();
        } catch (IllegalStateException noClock) {
            Assumptions.abort(noClock.getMessage());
        }
    }

    /** Returns a warmed-up launch that takes about that long on all of the queue's device. */
    protected static Launch lasting(Queue on, double millis) {
        Device device = on.device();
        return lasting(on, millis, device.computeUnits() * (device.type().isGpu() ? 256 : 64), 32);
    }

    protected static Launch lasting(Queue on, double millis, int items, int group) {
        Context context = on.context();
        int rounds = 20_000;
        Launch probe = context.build(Source.of(KERNELS))
                .kernel("spin")
                .with(rounds, context.buffer(Type.UINT, items))
                .over(items)
                .inGroupsOf(group);
        long nanos = IntStream.range(0, 5)
                .mapToLong(i -> on.submit(probe).timing().execution().toNanos())
                .min()
                .orElseThrow();
        return probe.with("rounds", (int) Math.ceil(rounds * millis * 1e6 / nanos));
    }

    /** Returns a warmed-up launch that adds 1. */
    protected Launch add(Buffer<int[]> values) {
        Launch launch =
                cl.build(Source.of(KERNELS)).kernel("add").with(1, values).over(values.length());
        queue.enqueue(launch.with("amount", 0)).finish();
        return launch;
    }

    protected Report profile(Runnable work) {
        try (Profiler profiler = Profiler.attach(cl)) {
            work.run();
            return profiler.report();
        }
    }

    protected static void times(int count, Runnable step) {
        IntStream.range(0, count).forEach(i -> step.run());
    }

    protected static void idle(int millis) {
        long end = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(millis);
        while (System.nanoTime() < end) {
            LockSupport.parkNanos(end - System.nanoTime());
        }
    }
}
