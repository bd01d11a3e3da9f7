package dev.clockwise;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.junit.jupiter.api.Assumptions.assumeFalse;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.clockwise.internal.data.VectorLayout;
import dev.clockwise.internal.program.Param;
import dev.clockwise.trace.ClCall;
import dev.clockwise.trace.ResourceKind;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BufferTest extends DeviceTest {
    static List<Type<?>> builtInTypes() throws IllegalAccessException {
        List<Type<?>> types = new ArrayList<>();
        for (var field : Type.class.getFields()) {
            types.add((Type<?>) field.get(null));
            assertThat(types.get(types.size() - 1)).hasToString(field.getName().toLowerCase(Locale.ROOT));
        }
        return types;
    }

    @ParameterizedTest
    @ValueSource(strings = {"in order", "out of order", "shared"})
    void aWriteHasArrivedForAnyQueueWhenItReturns(String kind) {
        Queue writer = kind.equals("out of order") ? cl.newOutOfOrderQueue(cl.device()) : cl.newQueue();
        if (kind.equals("shared")) {
            assertThat(Jocl.handle(writer)).isNotNull();
        }
        for (int length : new int[] {2, 4097, 100_000}) {
            int[] values = new int[length];
            Buffer<int[]> buffer = cl.buffer(values);
            for (int round = 1; round <= 1000; round++) {
                values[length - 1] = round;
                writer.write(buffer, values);
                assertThat(queue.read(buffer.range(length - 1, 1))).containsExactly(round);
            }
        }
    }

    @Test
    void threadsMoveLargePartsOfOneBufferAtOnce() {
        int length = 3 << 20;
        int[] values = counting(length);
        Buffer<int[]> shared = cl.buffer(values);
        Buffer<int[]> whole = cl.buffer(Type.INT, 4L * length);
        Buffer<int[]> slice = whole.slice(3L * length, length);
        IntStream.range(0, 4)
                .mapToObj(part -> CompletableFuture.runAsync(
                        () -> {
                            Queue own = cl.newQueue();
                            Buffer<int[]> copy = cl.buffer(Type.INT, length);
                            for (int round = 0; round < 5; round++) {
                                int[] read = own.enqueue(shared.copyTo(copy)).read(shared);
                                read[0] = part + round;
                                own.write(part == 3 ? slice : whole.range((long) part * length, length), read);
                            }
                        },
                        task -> new Thread(task).start()))
                .toList()
                .forEach(CompletableFuture::join);
        for (int part = 0; part < 4; part++) {
            values[0] = part + 4;
            assertThat(Arrays.mismatch(queue.read(whole.range((long) part * length, length)), values))
                    .isEqualTo(-1);
        }
    }

    @Test
    void everyTypeHasTheCompilersSize() throws Exception {
        List<Type<?>> types = builtInTypes().stream()
                .filter(type -> !type.toString().matches("half\\d+"))
                .filter(type -> !type.toString().startsWith("double")
                        || cl.device().extensions().contains("cl_khr_fp64"))
                .toList();
        String sizes =
                types.stream().map(type -> "*out++ = sizeof(" + type + ");").collect(Collectors.joining());
        Buffer<int[]> out = cl.buffer(Type.INT, types.size());
        queue.enqueue(build("kernel void sizes(global int* out) {" + sizes + "}")
                .with(out)
                .over(1));
        assertThat(queue.read(out))
                .containsExactly(types.stream().mapToInt(Type::bytes).toArray());
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 65_536, 65_537, 3_000_001})
    void aNewBufferIsZeroForAnyQueue(int length) {
        for (int i = 0; i < 3; i++) {
            try (Buffer<byte[]> buffer = cl.buffer(Type.CHAR, length);
                    Buffer<byte[]> copy = cl.scratch(Type.CHAR, length);
                    Queue other = cl.newQueue()) {
                assertThat(other.enqueue(buffer.copyTo(copy)).read(copy)).isEqualTo(new byte[length]);
                other.enqueue(buffer.fill(-1));
            }
        }
    }

    @Test
    void makingABufferDoesNotWaitForTheUsersWork() {
        record Point(float x, float y) {}
        Event busy = queue.submit(busyFor(Duration.ofSeconds(1)));
        queue.flush();
        cl.buffer(Type.INT, 10);
        cl.buffer(Type.INT, 1 << 20);
        cl.buffer(new int[1 << 20]);
        cl.buffer(new Point[] {new Point(1, 2)});
        assertThat(busy.isDone()).isFalse();
    }

    @Test
    void threeVectorsTakeFourSlots() {
        Buffer<float[]> points = cl.buffer(Type.FLOAT3, new float[] {1, 2, 3, 0, 4, 5, 6, 0});
        Buffer<float[]> sums = cl.buffer(Type.FLOAT, points.length());
        queue.enqueue(build(
                        "kernel void k(global float3* p, float3 w, global float* s) { s[get_global_id(0)] = dot(p[get_global_id(0)], w); }")
                .with(points, new float[] {1, 10, 100}, sums)
                .over(2));
        assertThat(queue.read(sums)).containsExactly(321, 654);
        assertThatIllegalArgumentException()
                .isThrownBy(() -> cl.buffer(Type.FLOAT3, new float[6]))
                .withMessageContaining("4 places");
    }

    @Test
    void halvesRoundAsTheDeviceDoes() {
        float[] values = new float[100_000];
        Random random = new Random(1);
        for (int i = 0; i < values.length; i++) {
            // Few bits, so that many fall exactly between two halves.
            values[i] = Math.scalb((float) (random.nextInt(1 << 14) - (1 << 13)), random.nextInt(48) - 40);
        }
        Buffer<short[]> halves = cl.buffer(Type.HALF, values.length);
        Buffer<float[]> floats = cl.buffer(values);
        queue.enqueue(build("""
                kernel void k(global float* f, global half* h) {
                    size_t i = get_global_id(0);
                    vstore_half_rte(f[i], i, h);
                    f[i] = vload_half(i, h);
                }""").with(floats, halves).over(values.length));
        short[] bits = queue.read(halves);
        float[] back = queue.read(floats);
        assertThat(IntStream.range(0, values.length)
                        .filter(i -> bits[i] != Half.fromFloat(values[i]) || back[i] != Half.toFloat(bits[i])))
                .isEmpty();
        assertThat(Half.toFloat(Half.fromFloat(Float.NaN))).isNaN();
        assertThat(Half.toFloat(Half.fromFloat(Float.NEGATIVE_INFINITY))).isEqualTo(Float.NEGATIVE_INFINITY);
    }

    @Test
    void aShortHoldsAHalfAsItsBitsEverywhere() {
        short one = Half.fromFloat(1);
        Buffer<short[]> halves = cl.buffer(Type.HALF2, 1);
        for (Object value : List.of(one, 1, 1.0, new short[] {one, one}, new float[] {1, 1})) {
            assertThat(queue.enqueue(halves.fill(0)).enqueue(halves.fill(value)).read(halves))
                    .containsExactly(one, one);
        }
        Param half = new Param("h", "half", Param.Kind.VALUE, VectorLayout.named("half"), Short.BYTES, List.of());
        assertThat(new Arguments(cl, "k").convert(half, one)).hasToString("1.0");
        assumeTrue(cl.device().hasImages(), "the device has no images");
        Image<short[]> image =
                cl.image(new ImageFormat<>(ImageFormat.Order.RGBA, ImageFormat.Channel.HALF), ImageShape.of(1, 1));
        assertThat(queue.enqueue(image.fill(one)).read(image)).containsOnly(one);
    }

    @Test
    void aBufferOverFourGigabytesWorks() {
        long length = (1L << 30) + 1024;
        assumeTrue(cl.device().maxAllocationBytes() >= 4 * length, "the device has no such buffers");
        Buffer<int[]> huge = cl.buffer(Type.INT, length);
        Region<int[]> end = huge.range(length - 3, 3);
        queue.write(end, new int[] {1, 2, 3})
                .enqueue(kernel("add").with(10, huge).over(2).startingAt(length - 2));

        assertThat(queue.read(end)).containsExactly(1, 12, 13);
        assertThat(queue.read(huge.range(1020, 4))).containsOnly(0);
        assertThatIllegalArgumentException()
                .isThrownBy(() -> queue.read(huge.as(Type.CHAR)))
                .withMessageContaining("range(offset, length)");

        try (HostBuffer<int[]> mapped = queue.mapForReading(end)) {
            assertThat(mapped.toArray()).containsExactly(1, 12, 13);
        }
    }

    @Test
    void slicesShareMemoryAndCloseWithTheirBuffer() {
        int step = (int) cl.buffer(Type.INT, 1).sliceAlignment();
        Buffer<int[]> whole = cl.buffer(Type.INT, 4L * step);
        Buffer<int[]> inner = whole.slice(step, 3L * step).slice(step, 2);
        queue.enqueue(add(7, inner));

        assertThat(queue.read(whole.range(2L * step - 1, 4))).containsExactly(0, 7, 7, 0);
        assertThatIllegalArgumentException()
                .isThrownBy(() -> whole.slice(step + 1L, 1))
                .withMessageContaining("such as " + step);
        assertThatIllegalArgumentException()
                .isThrownBy(() -> inner.copyTo(whole.range(2L * step + 1, 2)))
                .withMessageContaining("overlap");
        whole.close();
        assertThatIllegalStateException().isThrownBy(() -> queue.read(inner)).withMessageContaining("closed, because");
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 5, 1000, 99_999})
    void splittingCoversTheBufferInAlignedSlices(int length) {
        Buffer<int[]> whole = cl.buffer(counting(length));
        assertThat(whole.splitBy(3, 0, 1, 2).stream()
                        .flatMapToInt(part -> IntStream.of(queue.read(part)))
                        .toArray())
                .isEqualTo(counting(length));
    }

    @Test
    void badRangesAndSizesChangeNothing() {
        Buffer<int[]> values = cl.buffer(counting(4));
        List<Runnable> mistakes = List.of(
                () -> queue.read(values.range(-1, 2)),
                () -> queue.read(values.range(3, 2)),
                () -> queue.read(values.range(1, Long.MAX_VALUE)),
                () -> queue.write(values, new int[5]),
                () -> queue.write(values, new int[3]),
                () -> queue.write(values, FloatBuffer.allocate(4)),
                () -> queue.write(values, ByteBuffer.allocate(17)),
                () -> queue.read(values, IntBuffer.allocate(4).asReadOnlyBuffer()),
                () -> queue.read(values.region(Box.of(1, 0, 2, 1), 2)),
                () -> queue.read(values.region(Box.of(0, Long.MAX_VALUE, 1, 2), 2)),
                () -> queue.enqueue(values.fill(0.5)),
                () -> queue.enqueue(values.copyTo(values)),
                () -> queue.enqueue(values.region(Box.of(0, 0, 1, 1), 2).copyTo(values.range(3, 1))),
                () -> queue.enqueue(values.copyTo(cl.buffer(Type.INT, 5))),
                () -> values.splitBy(1, Double.NaN));
        assertThat(mistakes)
                .allSatisfy(mistake -> assertThatIllegalArgumentException().isThrownBy(mistake::run));
        assertThat(queue.read(values)).isEqualTo(counting(4));
    }

    @Test
    void emptyBuffersAndRangesDoNothing() {
        Buffer<int[]> empty = cl.buffer(new int[0]);
        Buffer<int[]> values = cl.buffer(counting(4));
        List<Command> commands = List.of(
                add(1, empty),
                kernel("add").with(1, values).over(0, 5),
                empty.fill(1),
                empty.migrate(),
                empty.copyTo(values.range(4, 0)),
                empty.upload(new int[0]),
                empty.download(cl.pinned(Type.INT, 0)),
                values.region(Box.of(1, 1, 0, 1), 2).fill(9));
        assertThat(commands).allSatisfy(command -> assertTimed(queue.submit(command)));
        assertThat(queue.write(empty, new int[0]).read(cl.scratch(Type.INT, 0))).isEmpty();
        try (HostBuffer<int[]> mapped = queue.map(empty)) {
            assertThat(mapped.toArray()).isEmpty();
        }
        assertThat(queue.read(values)).isEqualTo(counting(4));
    }

    @Test
    void scratchMemoryIsReusedButNeverOvertaken() {
        Queue other = cl.newQueue();
        Buffer<int[]> result = cl.buffer(Type.INT, 1000);
        Launch busy = busyFor(Duration.ofMillis(100));
        Recorder recorder = Recorder.on(cl);
        try (Buffer<int[]> first = cl.scratch(Type.INT, 1000)) {
            queue.enqueue(first.fill(1)).enqueue(busy).enqueue(first.copyTo(result));
        }
        // A borrower that does nothing must pass the fence on.
        cl.scratch(Type.INT, 1000).close();
        try (Buffer<int[]> second = cl.scratch(Type.INT, 990)) {
            assertThat(other.enqueue(second.fill(2)).read(second)).containsOnly(2);
        }
        assertThat(queue.read(result)).containsOnly(1);
        assertThat(recorder.calls.stream()
                        .takeWhile(call -> call != ClCall.READ_BUFFER)
                        .filter(call -> call == ClCall.FILL_BUFFER))
                .hasSize(2);
        assertThat(cl.resources().handles(ResourceKind.BUFFER))
                .as("result, the busy kernel's, and one scratch")
                .isEqualTo(3);
    }

    @Test
    void scratchMemoryCarriesNoFailureToItsNextBorrower() {
        UserEvent failed = cl.userEvent();
        failed.fail(new IOException("cancelled"));
        Launch busy = busyFor(Duration.ofMillis(50));
        try (Buffer<int[]> first = cl.scratch(Type.INT, 1)) {
            queue.enqueue(busy).enqueue(first.fill(1)).enqueue(Command.marker().after(failed));
        }
        Buffer<int[]> second = cl.scratch(Type.INT, 1);
        assertThat(cl.newQueue().write(second, new int[] {2}).read(second)).containsExactly(2);
    }

    @Test
    void scratchInALoopOnAnOutOfOrderQueueWaitsForOneBorrowerEach() {
        assumeFalse(
                cl.device().info().platform().equals("rusticl"),
                "each borrower gets new memory while the other queue is busy");
        Queue free = cl.newOutOfOrderQueue(cl.device());
        Event busy = queue.submit(busyFor(Duration.ofMillis(100)));
        Recorder recorder = Recorder.on(cl);
        for (int i = 0; i < 200; i++) {
            try (Buffer<int[]> temporary = cl.scratch(Type.INT, 1)) {
                free.enqueue(temporary.fill(i).after(busy));
            }
        }
        assertThat(free.read(cl.scratch(Type.INT, 1))).containsExactly(199);
        assertThat(recorder.count(ClCall.GET_EVENT_INFO)).isLessThan(5000);
    }

    @Test
    void thePoolIsBounded() {
        IntStream.range(0, 200)
                .mapToObj(i -> cl.scratch(Type.INT, 100))
                .toList()
                .forEach(Buffer::close);
        assertThat(cl.resources().handles(ResourceKind.BUFFER)).isEqualTo(64);
    }
}
