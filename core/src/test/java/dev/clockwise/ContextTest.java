package dev.clockwise;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.clockwise.error.OutOfDeviceMemoryException;
import dev.clockwise.trace.ResourceKind;
import dev.clockwise.trace.Resources;
import dev.clockwise.trace.Timing;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ContextTest extends DeviceTest {
    @Test
    void runsAndTimesAKernel() {
        assumeClock();
        float[] xs = {1, 2, 3};
        Buffer<float[]> x = cl.buffer(xs);
        Buffer<float[]> y = cl.buffer(Type.FLOAT, xs.length);
        Launch launch = kernel("saxpy").with(2f, x, y).over(xs.length);

        queue.enqueue(launch).enqueue(launch).finish();
        Timing timing = queue.submit(launch).timing();

        assertThat(queue.read(y)).containsExactly(6, 12, 18);
        assertThat(List.of(1L, timing.queued(), timing.submitted(), timing.started(), timing.ended()))
                .isSorted();
        assertThat(timing.execution()).isEqualTo(Duration.ofNanos(timing.ended() - timing.started()));
        assertThat(timing.toString()).matches("ran [\\d.]+ [nµm]?s .*");
    }

    @Test
    void closingFinishesPendingWork() {
        Buffer<int[]> values = cl.buffer(new int[] {1, 2});
        int[] result = new int[2];
        Event done = queue.enqueue(busyFor(Duration.ofMillis(50)))
                .enqueue(add(5, values))
                .submit(values.download(result));
        Event marker = cl.newQueue().submit(Command.marker().after(done));

        cl.close();

        assertThat(result).containsExactly(6, 7);
        assertThat(marker.isDone()).isTrue();
        assertTimed(done);
        assertThat(clockwiseThreads()).isEmpty();
    }

    @Test
    void closingTwiceAndClosingChildrenAfterwardsAreHarmless() {
        Program program = cl.build(Source.of(KERNELS));
        List<AutoCloseable> all = List.of(
                program.kernel("add"),
                program,
                cl.buffer(Type.INT, 1 << 20),
                cl.scratch(Type.INT, 9),
                cl.pinned(Type.INT, 4),
                queue.map(cl.buffer(Type.INT, 4)),
                cl.newQueue(),
                queue,
                queue.submit(Command.marker()),
                cl.userEvent(),
                cl);
        cl.close();
        assertThat(all).allSatisfy(AutoCloseable::close).allSatisfy(AutoCloseable::close);
    }

    @Test
    void forgetsAClosedChild() {
        Resources before = cl.resources();
        try (Program program = cl.build(Source.of(KERNELS));
                Buffer<int[]> buffer = cl.buffer(Type.INT, 100);
                Queue other = cl.newQueue()) {
            other.enqueue(program.kernel("add").with(1, buffer).over(100));
            assertThat(cl.resources().bytes(ResourceKind.BUFFER)).isEqualTo(400);
            assertThat(cl.resources().handles(ResourceKind.KERNEL)).isOne();
            assertThat(cl.openObjects()).contains("buffer int[100]", "kernel add", "queue 1");
        }
        assertThat(cl.resources()).isEqualTo(before);
        assertThat(cl.openObjects()).containsExactly("default queue");
    }

    @Test
    void askingForAKernelInALoopLeaksNothing() {
        Program program = cl.build(Source.of(KERNELS));
        Kernel kept = program.kernel("add");
        IntStream.range(0, 100).forEach(i -> program.kernel("add"));
        program.kernel("add").close();

        assertThat(cl.resources().handles(ResourceKind.KERNEL)).isOne();
        Buffer<int[]> values = cl.buffer(Type.INT, 1);
        assertThat(queue.enqueue(kept.with(3, values).over(1)).read(values)).containsExactly(3);
    }

    @Test
    void closingTheDefaultQueueOnlyFinishesIt() {
        Buffer<int[]> values = cl.buffer(Type.INT, 1);
        Event done = queue.submit(add(1, values));
        queue.close();
        assertThat(done.toString()).containsPattern(": (ran |complete)");
        assertThat(queue.enqueue(add(1, values)).read(values)).containsExactly(2);
    }

    @Test
    void refusesWhatIsClosed() {
        Buffer<int[]> values = cl.buffer(Type.INT, 4);
        Kernel add = kernel("add");
        Launch launch = add.with(1, values).over(4);
        Queue other = cl.newQueue().enqueue(launch);

        other.close();
        assertThatIllegalStateException()
                .isThrownBy(() -> other.enqueue(launch))
                .withMessageContaining("queue 1: it is closed");
        Launch onOpenBuffer = launch.with("values", cl.buffer(Type.INT, 4));
        values.close();
        assertThatIllegalStateException()
                .isThrownBy(() -> queue.enqueue(launch))
                .withMessageContaining("buffer int[4]: it is closed");
        assertThatIllegalStateException().isThrownBy(() -> queue.read(values));
        add.close();
        assertThatIllegalStateException()
                .isThrownBy(() -> queue.enqueue(onOpenBuffer))
                .withMessageContaining("kernel add");
        cl.close();
        assertThatIllegalStateException()
                .isThrownBy(() -> cl.buffer(Type.INT, 1))
                .withMessageContaining("context is closed");
        assertThatIllegalStateException().isThrownBy(queue::finish).withMessageContaining("context is closed");
    }

    @Test
    void refusesMemoryOfAnotherContext() {
        try (Context other = Context.create()) {
            Buffer<int[]> foreign = other.buffer(new int[] {7});
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> add(1, foreign))
                    .withMessageContaining("another context");
            assertThatIllegalArgumentException().isThrownBy(() -> queue.read(foreign));
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> queue.enqueue(cl.buffer(Type.INT, 1).copyTo(foreign)));
            assertThat(other.queue().read(foreign)).containsExactly(7);
        }
    }

    @Test
    void refusesAnAllocationOverTheLimitWithTheFigures() {
        cl.buffer(Type.INT, 250);
        long limit = cl.device().maxAllocationBytes();
        assertThatExceptionOfType(OutOfDeviceMemoryException.class)
                .isThrownBy(() -> cl.buffer(Type.CHAR, limit + 1))
                .withMessageContainingAll("(" + (limit + 1) + " bytes)", "(" + limit + " bytes)", "(1000 bytes) live");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> cl.buffer(Type.INT, -1))
                .withMessageContaining("negative");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> cl.scratch(Type.DOUBLE16, Long.MAX_VALUE / 2))
                .withMessageContaining("overflows");
    }

    @Test
    void splitsWorkOverSubDevices() {
        assumeTrue(cl.device().maxParts() >= 2, "the device has no sub-devices");
        List<Device> halves = cl.device().split(2);
        assertThat(cl.device().split(2)).isEqualTo(halves).doesNotContain(cl.device());
        try (Context both = Context.create(halves)) {
            Buffer<int[]> values = both.buffer(counting(10_001));
            Kernel add = both.build(Source.of(KERNELS)).kernel("add");
            List<Buffer<int[]>> parts = values.split(2);
            Event[] done = new Event[2];
            for (int i = 0; i < 2; i++) {
                Buffer<int[]> part = parts.get(i);
                done[i] = both.newQueue(halves.get(i))
                        .enqueue(part.migrate())
                        .submit(add.with(1, part).over(part.length()));
            }
            assertThat(both.queue().enqueue(Command.marker().after(done)).read(values))
                    .isEqualTo(IntStream.rangeClosed(1, 10_001).toArray());
            assertThatIllegalArgumentException().isThrownBy(() -> both.newQueue(cl.device()));
        }
    }

    @Test
    void debugModeWaitsForEachCommandAndSaysWhereObjectsWereMade() {
        try (var debug = TemporaryProperty.set("clockwise.debug", true);
                Context watched = Context.create()) {
            Buffer<int[]> values = watched.buffer(Type.INT, 3);
            assertThat(watched.queue().submit(values.fill(1)).toString()).containsPattern(": (ran |complete)");
            assertThat(watched.openObjects())
                    .anySatisfy(text ->
                            assertThat(text).startsWith("buffer int[3], made").contains("ContextTest.debugMode"));
        }
    }
}
