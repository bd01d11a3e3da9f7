package dev.clockwise.samples;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.clockwise.Buffer;
import dev.clockwise.Context;
import dev.clockwise.Device;
import dev.clockwise.Event;
import dev.clockwise.HostBuffer;
import dev.clockwise.Kernel;
import dev.clockwise.Launch;
import dev.clockwise.Source;
import dev.clockwise.Type;
import dev.clockwise.error.ClException;
import dev.clockwise.profiling.Profiler;
import dev.clockwise.profiling.Report;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;

/** PoCL-Remote's devices. {@code .ci/cluster} starts two servers, and names the process of the second. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
@EnabledIfEnvironmentVariable(named = "SECOND_SERVER_PID", matches = "\\d+", disabledReason = "there is no server")
class RemoteTest {
    private static final Source SPIN = Source.of("""
        typedef float real;
        kernel void spin(global uint* counts, long rounds, real step, global real* sums) {
            uint x = counts[0];
            for (long i = 0; i < rounds; i++) x = x * 1664525u + (x >> 7) + 1013904223u;
            counts[0] = x;
            sums[0] += step;
        }""");

    @Test
    void argumentsAreConvertedAndEveryTimestampIsKept() {
        try (Context cl = Context.create(Device.matching("remote"));
                Profiler profiler = Profiler.attach(cl)) {
            Buffer<float[]> sums = cl.buffer(Type.FLOAT, 4 << 20);
            Launch spin = cl.build(SPIN)
                    .kernel("spin")
                    .with(cl.buffer(Type.UINT, 1), 1_000_000, 0.5, sums)
                    .over(1);
            long start = System.nanoTime();
            Event first = cl.queue().submit(sums.fill(1));
            for (int i = 0; i < 30; i++) {
                cl.queue().enqueue(spin).enqueue(sums.range(1, 1).fill(i));
            }
            Event last = cl.queue().submit(spin);
            float[] result = cl.queue().read(sums);
            assertThat(last.timing().ended() - first.timing().started()).isBetween(1L, System.nanoTime() - start);
            assertThat(result).startsWith(16.5f, 29, 1);
            cl.queue().write(sums, result);
            Report report = profiler.report();
            assertThat(report.commands())
                    .allSatisfy(row -> assertThat(row.badTimestamps()).isZero());
            assertThat(report.command("read").totalNanos())
                    .isBetween(1L, report.wallTime().toNanos());
        }
    }

    @Test
    void whatTheDriverWouldGetWrongIsRefusedAndTheRestWorks() {
        try (Context cl = Context.create(Device.matching("remote"))) {
            Source add = Source.of("kernel ATTRIBUTES void add(global int* values) { values[get_global_id(0)] += 7; }");
            Buffer<int[]> values = cl.buffer(Type.INT, 4096);
            for (int build = 0; build < 2; build++) {
                Kernel free = cl.build(add.define("ATTRIBUTES", "")).kernel("add");
                cl.queue().enqueue(free.with(values.slice(0, 4)).over(4));
                assertThatIllegalArgumentException()
                        .isThrownBy(() -> cl.queue()
                                .enqueue(free.with(values.slice(1024, 4)).over(4)))
                        .withMessageContaining("Pass the buffer and an offset");
            }
            Launch fixed = cl.build(add.define("ATTRIBUTES", "__attribute__((reqd_work_group_size(4, 1, 1)))"))
                    .kernel("add")
                    .with(values)
                    .over(64);
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> cl.queue().enqueue(fixed))
                    .withMessageContaining("inGroupsOf");
            try (HostBuffer<int[]> mapped =
                    cl.queue().enqueue(fixed.inGroupsOf(4)).map(values)) {
                assertThat(mapped.get(3, new int[2])).containsExactly(21, 7);
            }
        }
    }

    @Test
    @Order(Integer.MAX_VALUE)
    void aServerThatDiesIsNamedAndNothingHangs() throws Exception {
        Context lost = Context.create(Device.all().get(1));
        Context other = Context.create(Device.all().get(0));
        Buffer<float[]> sums = lost.buffer(Type.FLOAT, 1);
        Launch spin = lost.build(SPIN)
                .kernel("spin")
                .with(lost.buffer(Type.UINT, 1), 1, 1, sums)
                .over(1);
        lost.queue().enqueue(spin).finish().enqueue(spin.with("rounds", 1L << 40));
        ProcessHandle server = ProcessHandle.of(Long.parseLong(System.getenv("SECOND_SERVER_PID")))
                .orElseThrow();
        CompletableFuture.delayedExecutor(300, TimeUnit.MILLISECONDS).execute(server::destroyForcibly);
        List<ThrowingCallable> calls = List.of(
                () -> lost.queue().read(sums),
                () -> other.queue().read(other.buffer(new int[1])),
                lost::close,
                other::close);
        assertThat(calls)
                .allSatisfy(call -> assertThatExceptionOfType(ClException.class)
                        .isThrownBy(call)
                        .withMessageContaining(System.getenv("POCL_REMOTE1_PARAMETERS")));
        assertThat(lost.resources().handles()).isEmpty();
    }
}
