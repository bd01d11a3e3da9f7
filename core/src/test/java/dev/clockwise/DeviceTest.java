package dev.clockwise;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/** Gives each test a context on the real driver, and checks that closing it leaves no handle. */
abstract class DeviceTest {
    static final String KERNELS = """
            kernel void saxpy(float a, global const float* x, global float* y) {
                size_t i = get_global_id(0);
                y[i] += a * x[i];
            }
            kernel void add(int amount, global int* values) { values[get_global_id(0)] += amount; }
            kernel void spin(long rounds, global int* values) {
                uint x = values[0];
                for (long i = 0; i < rounds; i++) x = x * 1664525u + (x >> 7) + 1013904223u;
                values[0] = x | 1;
            }
            """;

    Context cl;
    Queue queue;

    @BeforeEach
    void openContext() {
        cl = Context.create();
        queue = cl.queue();
    }

    @AfterEach
    void closeContext() {
        cl.close();
        assertThat(cl.resources().handles()).isEmpty();
        assertThat(cl.resources().bytes()).isEmpty();
    }

    Kernel kernel(String name) {
        return cl.build(Source.of(KERNELS)).kernel(name);
    }

    Kernel build(String source) {
        Program program = cl.build(Source.of(source));
        return program.kernel(program.kernelNames().get(0));
    }

    Launch add(int amount, Buffer<int[]> values) {
        return kernel("add").with(amount, values).over(values.length());
    }

    /** Returns a launch that occupies every compute unit for about that long. */
    Launch busyFor(Duration time) {
        Kernel spin = kernel("spin");
        Buffer<int[]> sink = cl.buffer(Type.INT, 1);
        if (cutsLoopsShort()) {
            // There only more work-items take longer.
            Invocation some = spin.with(60_000L, sink);
            int items = 100;
            return some.over(Math.max(
                            1,
                            items * time.toNanos() / hostNanos(some.over(items).inGroupsOf(1))))
                    .inGroupsOf(1);
        }
        long rounds = 1_000_000;
        Launch probe = spin.with(rounds, sink).over(cl.device().computeUnits()).inGroupsOf(1);
        long nanos = hasClock()
                ? queue.enqueue(probe).submit(probe).timing().execution().toNanos()
                : hostNanos(probe);
        return probe.with("rounds", rounds * time.toNanos() / nanos);
    }

    private long hostNanos(Launch launch) {
        queue.enqueue(launch).finish();
        long start = System.nanoTime();
        queue.enqueue(launch).finish();
        return System.nanoTime() - start;
    }

    boolean hasClock() {
        return cl.device().spec.timebase().hasClock();
    }

    /** Checks that it ended well, and has timestamps where the driver has any. */
    void assertTimed(Event event) {
        event.await();
        if (hasClock()) {
            assertThat(List.of(1L, event.timing().started(), event.timing().ended()))
                    .isSorted();
        }
    }

    void assumeClock() {
        assumeTrue(hasClock(), "the driver has no timestamps");
    }

    private boolean cutsLoopsShort() {
        return cl.device().name().startsWith("llvmpipe");
    }

    void assumeLongLoops() {
        assumeFalse(cutsLoopsShort(), "llvmpipe ends every loop after 65,535 rounds");
    }

    static int[] counting(int length) {
        return IntStream.range(0, length).toArray();
    }

    static List<String> clockwiseThreads() {
        return Thread.getAllStackTraces().keySet().stream()
                .map(Thread::getName)
                .filter(name -> (name.startsWith("clockwise-") && !name.matches(".*-(continuation|remote)"))
                        || name.startsWith("AsyncOp"))
                .toList();
    }
}
