package dev.clockwise;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.api.Test;

class StructTest extends DeviceTest {
    private static final String SHIFT = """
            typedef struct { char tag; double weight; } Inner;
            typedef struct { short id; float3 position; Inner inner; int bins[3]; Inner pair[2]; } Body;
            kernel void shift(global Body* bodies, Body by) {
                global Body* b = bodies + get_global_id(0);
                b->id += by.id;
                b->position += by.position;
                b->inner.weight += by.inner.weight;
                b->bins[2] += by.bins[2];
                b->pair[1].tag += by.pair[1].tag;
            }""";

    record Inner(byte tag, double weight) {}

    @SuppressWarnings("ArrayRecordComponent")
    private record Body(
            short id,
            @Lanes(3) float[] position,
            Inner inner,
            @Length(3) int[] bins,
            @Length(2) Inner[] pair) {
        static Body of(int n) {
            Inner fixed = new Inner((byte) 1, 0.5);
            return new Body(
                    (short) n, new float[] {n, 2 * n, 3 * n}, new Inner((byte) 1, n), new int[] {1, 1, n}, new Inner[] {
                        fixed, new Inner((byte) n, 0.5)
                    });
        }
    }

    @Test
    void recordsGoThroughAKernelAsBufferAndAsArgument() {
        assumeTrue(cl.device().extensions().contains("cl_khr_fp64"), "the device has no doubles");
        Buffer<Body[]> bodies = cl.buffer(new Body[] {Body.of(1), Body.of(2)});
        queue.enqueue(build(SHIFT).with(bodies, Body.of(10)).over(2));
        assertThat(queue.read(bodies)).usingRecursiveComparison().isEqualTo(new Body[] {Body.of(11), Body.of(12)});
    }

    @Test
    void fillsWithAStructOfAnySize() {
        Buffer<Body[]> bodies = cl.buffer(Type.struct(Body.class), 30_000);
        assertThat(queue.enqueue(bodies.range(1, 29_999).fill(Body.of(4))).read(bodies.range(29_998, 2)))
                .usingRecursiveComparison()
                .isEqualTo(new Body[] {Body.of(4), Body.of(4)});
    }

    @Test
    void structsComeFromBytesOfEitherOrder() {
        for (ByteOrder order : List.of(ByteOrder.BIG_ENDIAN, ByteOrder.LITTLE_ENDIAN)) {
            ByteBuffer bytes =
                    ByteBuffer.allocate(16).order(order).put(0, (byte) 3).putDouble(8, 2.5);
            Buffer<Inner[]> buffer = cl.buffer(Type.struct(Inner.class), bytes);
            ByteBuffer back = ByteBuffer.allocate(16).order(order);
            assertThat(queue.read(buffer, back).read(buffer)).containsExactly(new Inner((byte) 3, 2.5));
            assertThat(back).isEqualTo(bytes);
        }
    }

    @Test
    void aBadRecordIsFoundBeforeAnyIsWritten() {
        Buffer<Body[]> bodies = cl.buffer(new Body[] {Body.of(1), Body.of(2)});
        Body good = Body.of(9);
        Body bad = new Body((short) 0, new float[2], good.inner, good.bins, good.pair);
        assertThatIllegalArgumentException()
                .isThrownBy(() -> queue.write(bodies, new Body[] {good, bad}))
                .withMessageContaining("element 1: Body.position must have length 3 but has 2");
        assertThatIllegalArgumentException().isThrownBy(() -> queue.write(bodies, new Body[] {good, null}));
        assertThat(queue.read(bodies)[0].id).isEqualTo((short) 1);
    }

    @Test
    void arraysOnEitherSideOfBeingShortArriveInPlace() {
        @SuppressWarnings("ArrayRecordComponent")
        record Rows(@Length(16) int[] shorter, @Length(17) int[] longer) {}
        int[] numbers = counting(66);
        Type<Rows[]> type = Type.struct(Rows.class);
        Rows[] rows = queue.read(cl.buffer(numbers).as(type));
        assertThat(rows[1].shorter).isEqualTo(Arrays.copyOfRange(numbers, 33, 49));
        assertThat(rows[1].longer).isEqualTo(Arrays.copyOfRange(numbers, 49, 66));
        assertThat(queue.read(cl.buffer(rows).as(Type.INT))).isEqualTo(numbers);
    }

    @Test
    void nestedRecordsOfTheWidestVectorsGoThereAndBack() {
        @SuppressWarnings("ArrayRecordComponent")
        record Matrix(
                @Lanes(16) double[] a,
                @Lanes(16) double[] b,
                @Lanes(16) double[] c,
                @Lanes(16) double[] d) {}
        record Pair(Matrix left, Matrix right) {}
        int[] numbers = counting(256 * 2000);
        Pair[] pairs = queue.read(cl.buffer(numbers).as(Type.struct(Pair.class)));
        assertThat(Arrays.mismatch(queue.read(cl.buffer(pairs).as(Type.INT)), numbers))
                .isEqualTo(-1);
    }

    @Test
    void recordsAreMadeOnTheThreadThatReadsThem() {
        @SuppressWarnings("UnusedMethod")
        record Made(int value) {
            static final Set<Thread> THREADS = ConcurrentHashMap.newKeySet();

            Made {
                THREADS.add(Thread.currentThread());
            }
        }
        Buffer<Made[]> values = cl.buffer(counting(1_100_000)).as(Type.struct(Made.class));
        assertThat(queue.read(values)[1_099_999].value).isEqualTo(1_099_999);
        try (HostBuffer<Made[]> mapped = queue.mapForReading(values)) {
            assertThat(mapped.toArray()[7].value).isEqualTo(7);
        }
        assertThat(Made.THREADS).containsExactly(Thread.currentThread());
    }

    @Test
    void aRecordOfAnotherSizeIsRefused() {
        assumeTrue(cl.device().extensions().contains("cl_khr_fp64"), "the device has no doubles");
        Kernel shift = build(SHIFT);
        assertThatIllegalArgumentException()
                .isThrownBy(() -> shift.with(cl.buffer(Type.struct(Inner.class), 1), Body.of(1)))
                .withMessageContainingAll("Body* bodies", "struct has 96 bytes and Inner has 16");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> shift.with(Argument.NULL_BUFFER, new Inner((byte) 0, 0)))
                .withMessageContaining("96 bytes and Inner has 16");
    }

    @Test
    void aRecordWithItsFieldsInAnotherOrderIsRefused() {
        record Swapped(int count, float step) {}
        record Renamed(float dt, int n) {}
        Kernel kernel = build(
                "struct Params { float step; int count; }; kernel void k(struct Params p, global float* out) { *out = p.step * p.count; }");
        Buffer<float[]> out = cl.buffer(Type.FLOAT, 1);
        assertThatIllegalArgumentException()
                .isThrownBy(() -> kernel.with(new Swapped(3, 0.5f), out))
                .withMessageContaining("step is at byte 0 of the kernel's struct, and Swapped.step at byte 4");
        assertThat(queue.enqueue(kernel.with(new Renamed(0.5f, 3), out).over(1)).read(out))
                .containsExactly(1.5f);
    }

    @Test
    @SuppressWarnings({"ArrayRecordComponent", "UnusedVariable"})
    void whatOpenClLacksIsRefusedByName() {
        record Flag(boolean on) {}
        record Bare(float[] values) {}
        record Five(@Lanes(5) float[] values) {}
        record Node(Node next) {}
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Type.struct(Flag.class))
                .withMessageContaining("Flag.on");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Type.struct(Bare.class))
                .withMessageContaining("add @Lanes(n)");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Type.struct(Five.class))
                .withMessageContaining("lanes");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Type.struct(Node.class))
                .withMessageContaining("contain itself");
    }
}
