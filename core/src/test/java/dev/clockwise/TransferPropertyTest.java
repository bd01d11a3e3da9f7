package dev.clockwise;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.reflect.Array;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.lifecycle.AfterContainer;
import net.jqwik.api.lifecycle.BeforeContainer;

/** Random transfers, fills and copies against a model of the buffer's bytes. */
class TransferPropertyTest {
    private static Context cl;
    private static Context discrete;

    @BeforeContainer
    static void open() {
        cl = Context.create();
        discrete = Context.create(Poses.discreteGpu());
    }

    @AfterContainer
    static void close() {
        cl.close();
        discrete.close();
    }

    @Property(tries = 150, seed = "20270102")
    void aBufferBehavesLikeItsModel(@ForAll long seed) throws Exception {
        Random random = new Random(seed);
        List<Type<?>> types = BufferTest.builtInTypes();
        // Some are large enough to be cut into chunks, for a short ring or a long one.
        int[] sizes = {40 << 20, 5 << 20, 700_000};
        int size = random.nextInt(12);
        new Model<>(
                        random.nextBoolean() ? cl : discrete,
                        types.get(random.nextInt(types.size())),
                        random,
                        size < sizes.length ? sizes[size] : 8000)
                .exercise();
    }

    private static final class Model<A> {
        private final Context cl;
        private final Type<A> type;
        private final Random random;
        private final int width;
        private final int height;
        private final int depth;
        private final byte[] expected;
        private final Buffer<A> buffer;

        /** A region, with the first byte of each of its rows. */
        @SuppressWarnings("ArrayRecordComponent")
        private record Part<A>(Region<A> region, int[] rows, int rowBytes) {}

        Model(Context cl, Type<A> type, Random random, int bytes) {
            this.cl = cl;
            this.type = type;
            this.random = random;
            this.height = 1 + random.nextInt(6);
            this.depth = 1 + random.nextInt(4);
            this.width = Math.max(1, bytes / type.bytes() / height / depth);
            this.expected = randomBytes(width * height * depth * type.bytes());
            Object host = host(expected, true);
            this.buffer = host instanceof java.nio.Buffer nio ? cl.buffer(type, nio) : cl.buffer(type, array(host));
        }

        void exercise() {
            Queue queue = cl.queue();
            for (int step = 0; step < (expected.length > 1 << 20 ? 4 : 25); step++) {
                Part<A> part = part();
                switch (random.nextInt(4)) {
                    case 0 -> write(queue, part);
                    case 1 -> read(queue, part);
                    case 2 -> fill(queue, part);
                    default -> copyThroughRange(queue, part);
                }
            }
            assertThat(Arrays.mismatch(queue.read(buffer.as(Type.CHAR)), expected))
                    .isEqualTo(-1);
            buffer.close();
        }

        private Part<A> part() {
            if (random.nextBoolean()) {
                int offset = random.nextInt((int) buffer.length());
                int length = random.nextInt((int) buffer.length() - offset + 1);
                return new Part<>(
                        buffer.range(offset, length), new int[] {offset * type.bytes()}, length * type.bytes());
            }
            int x = random.nextInt(width);
            int y = random.nextInt(height);
            int z = random.nextInt(depth);
            int w = 1 + random.nextInt(width - x);
            int h = 1 + random.nextInt(height - y);
            int d = 1 + random.nextInt(depth - z);
            int[] rows = IntStream.range(0, h * d)
                    .map(i -> (((z + i / h) * height + y + i % h) * width + x) * type.bytes())
                    .toArray();
            return new Part<>(buffer.region(new Box(x, y, z, w, h, d), width, height), rows, w * type.bytes());
        }

        private void write(Queue queue, Part<A> part) {
            byte[] data = randomBytes((int) part.region.bytes());
            Object host = host(data, true);
            if (random.nextBoolean()) {
                queue.enqueue(
                        host instanceof java.nio.Buffer nio
                                ? part.region.upload(nio)
                                : part.region.upload(array(host)));
            } else if (host instanceof java.nio.Buffer nio) {
                queue.write(part.region, nio);
            } else {
                queue.write(part.region, array(host));
            }
            store(part, data);
        }

        private void read(Queue queue, Part<A> part) {
            Object host = host(new byte[(int) part.region.bytes()], false);
            if (host instanceof java.nio.Buffer nio) {
                int position = nio.position();
                queue.read(part.region, nio);
                assertThat(nio.position()).isEqualTo(position);
            } else {
                queue.read(part.region, array(host));
            }
            assertThat(Arrays.mismatch(nativeBytes(host), load(part))).isEqualTo(-1);
        }

        private void fill(Queue queue, Part<A> part) {
            byte[] element = type.layout.encode(
                    Collections.nCopies(type.layout.slots(), 7).toArray());
            byte[] data = new byte[(int) part.region.bytes()];
            for (int i = 0; i < data.length; i++) {
                data[i] = element[i % element.length];
            }
            queue.enqueue(part.region.fill(7));
            store(part, data);
        }

        private void copyThroughRange(Queue queue, Part<A> part) {
            int offset = random.nextInt(50);
            try (Buffer<A> scratch = cl.scratch(type, offset + part.region.length());
                    HostBuffer<A> pinned = cl.pinned(type, part.region.length())) {
                Region<A> range = scratch.range(offset, part.region.length());
                queue.enqueue(part.region.copyTo(range))
                        .enqueue(part.region.fill(0))
                        .enqueue(range.copyTo(part.region));
                queue.enqueue(part.region.download(pinned)).finish();
                assertThat(Arrays.mismatch(nativeBytes(pinned.toArray()), load(part)))
                        .isEqualTo(-1);
            }
        }

        private void store(Part<A> part, byte[] packed) {
            for (int i = 0; i < part.rows.length; i++) {
                System.arraycopy(packed, i * part.rowBytes, expected, part.rows[i], part.rowBytes);
            }
        }

        private byte[] load(Part<A> part) {
            ByteBuffer packed = ByteBuffer.allocate(part.rows.length * part.rowBytes);
            Arrays.stream(part.rows).forEach(row -> packed.put(expected, row, part.rowBytes));
            return packed.array();
        }

        /** Returns the data as an array, or as a heap or direct, sliced, typed, swapped or read-only NIO buffer. */
        private Object host(byte[] data, boolean mayBeReadOnly) {
            int lane = type.bytes() / type.layout.slots();
            int pad = 8 * random.nextInt(3);
            ByteBuffer bytes = random.nextBoolean()
                    ? ByteBuffer.allocate(data.length + 3 * pad)
                    : ByteBuffer.allocateDirect(data.length + 3 * pad);
            bytes = bytes.position(pad).slice().position(pad).limit(pad + data.length);
            ByteOrder order = random.nextBoolean() ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN;
            bytes.put(pad, order.equals(ByteOrder.nativeOrder()) ? data : swapped(data, lane));
            bytes = (mayBeReadOnly && random.nextBoolean() ? bytes.asReadOnlyBuffer() : bytes).order(order);
            return switch (random.nextInt(3)) {
                case 0 -> bytes;
                case 1 -> typed(bytes);
                default -> toArray(typed(bytes));
            };
        }

        private java.nio.Buffer typed(ByteBuffer bytes) {
            return switch (type.layout.arrayClass().getSimpleName()) {
                case "float[]" -> bytes.asFloatBuffer();
                case "double[]" -> bytes.asDoubleBuffer();
                case "int[]" -> bytes.asIntBuffer();
                case "long[]" -> bytes.asLongBuffer();
                case "short[]" -> bytes.asShortBuffer();
                default -> bytes;
            };
        }

        private Object toArray(java.nio.Buffer typed) {
            Object array = Array.newInstance(type.layout.arrayClass().componentType(), typed.remaining());
            bulk(typed, "get", array);
            return array;
        }

        private byte[] nativeBytes(Object host) {
            Object array = host instanceof ByteBuffer bytes
                    ? toArray(typed(bytes))
                    : host instanceof java.nio.Buffer nio ? toArray(nio) : host;
            ByteBuffer out = ByteBuffer.allocate(Array.getLength(array) * type.bytes() / type.layout.slots());
            bulk(typed(out.order(ByteOrder.nativeOrder())), "put", array);
            return out.array();
        }

        private static void bulk(java.nio.Buffer typed, String method, Object array) {
            try {
                Class<?> kind = typed.getClass();
                while (kind.getSuperclass() != java.nio.Buffer.class) {
                    kind = kind.getSuperclass();
                }
                kind.getMethod(method, int.class, array.getClass()).invoke(typed, typed.position(), array);
            } catch (ReflectiveOperationException e) {
                throw new LinkageError(method, e);
            }
        }

        private static byte[] swapped(byte[] data, int lane) {
            byte[] swapped = new byte[data.length];
            for (int i = 0; i < data.length; i++) {
                swapped[i] = data[i ^ (lane - 1)];
            }
            return swapped;
        }

        @SuppressWarnings("unchecked")
        private A array(Object host) {
            return (A) host;
        }

        private byte[] randomBytes(int count) {
            byte[] bytes = new byte[count];
            new SplittableRandom(random.nextLong()).nextBytes(bytes);
            return bytes;
        }
    }
}
