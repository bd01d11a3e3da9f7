package dev.clockwise;

import dev.clockwise.internal.data.Scalar;
import dev.clockwise.internal.data.VectorLayout;
import dev.clockwise.internal.driver.MemoryCalls;
import java.lang.reflect.Array;
import java.util.Arrays;

/**
 * The channels of a pixel and how each is stored. Every device with images has the RGBA formats; most have the others.
 *
 * @param <A> the Java array that holds the channels, in the order's own sequence
 */
public record ImageFormat<A>(Order order, Channel<A> channel) {
    public static final ImageFormat<float[]> R_FLOAT = new ImageFormat<>(Order.R, Channel.FLOAT);
    public static final ImageFormat<float[]> RG_FLOAT = new ImageFormat<>(Order.RG, Channel.FLOAT);
    public static final ImageFormat<float[]> RGBA_FLOAT = new ImageFormat<>(Order.RGBA, Channel.FLOAT);
    public static final ImageFormat<byte[]> R_UNORM8 = new ImageFormat<>(Order.R, Channel.UNORM8);
    public static final ImageFormat<byte[]> RGBA_UNORM8 = new ImageFormat<>(Order.RGBA, Channel.UNORM8);
    public static final ImageFormat<byte[]> BGRA_UNORM8 = new ImageFormat<>(Order.BGRA, Channel.UNORM8);

    /** Which channels a pixel has. */
    public enum Order {
        R(0x10B0, 1),
        RG(0x10B2, 2),
        RGBA(0x10B5, 4),
        BGRA(0x10B6, 4),
        INTENSITY(0x10B8, 1),
        LUMINANCE(0x10B9, 1);

        private final int code;
        private final int channels;

        Order(int code, int channels) {
            this.code = code;
            this.channels = channels;
        }
    }

    /**
     * How a channel is stored. Kernels see the normalized ones as floats from 0 to 1, or from -1 to 1.
     *
     * @param <A> the Java array that holds such channels
     */
    @SuppressWarnings("UnusedTypeParameter") // it gives a format, and so an image, its array type
    public static final class Channel<A> {
        public static final Channel<byte[]> SNORM8 = new Channel<>("SNORM8", 0x10D0, Scalar.CHAR, Scalar.FLOAT);
        public static final Channel<short[]> SNORM16 = new Channel<>("SNORM16", 0x10D1, Scalar.SHORT, Scalar.FLOAT);
        public static final Channel<byte[]> UNORM8 = new Channel<>("UNORM8", 0x10D2, Scalar.UCHAR, Scalar.FLOAT);
        public static final Channel<short[]> UNORM16 = new Channel<>("UNORM16", 0x10D3, Scalar.USHORT, Scalar.FLOAT);
        public static final Channel<byte[]> INT8 = new Channel<>("INT8", 0x10D7, Scalar.CHAR, Scalar.INT);
        public static final Channel<short[]> INT16 = new Channel<>("INT16", 0x10D8, Scalar.SHORT, Scalar.INT);
        public static final Channel<int[]> INT32 = new Channel<>("INT32", 0x10D9, Scalar.INT, Scalar.INT);
        public static final Channel<byte[]> UINT8 = new Channel<>("UINT8", 0x10DA, Scalar.UCHAR, Scalar.UINT);
        public static final Channel<short[]> UINT16 = new Channel<>("UINT16", 0x10DB, Scalar.USHORT, Scalar.UINT);
        public static final Channel<int[]> UINT32 = new Channel<>("UINT32", 0x10DC, Scalar.UINT, Scalar.UINT);
        public static final Channel<short[]> HALF = new Channel<>("HALF", 0x10DD, Scalar.HALF, Scalar.FLOAT);
        public static final Channel<float[]> FLOAT = new Channel<>("FLOAT", 0x10DE, Scalar.FLOAT, Scalar.FLOAT);

        private final String name;
        private final int code;
        private final Scalar stored;
        private final Scalar seenByKernels;

        private Channel(String name, int code, Scalar stored, Scalar seenByKernels) {
            this.name = name;
            this.code = code;
            this.stored = stored;
            this.seenByKernels = seenByKernels;
        }

        @Override
        public String toString() {
            return name;
        }
    }

    Type<A> pixel() {
        return new Type<>(new VectorLayout(channel.stored, order.channels));
    }

    MemoryCalls.ImageSpec spec(ImageShape shape) {
        return shape.spec(order.code, channel.code);
    }

    /** Returns the four components that OpenCL takes as a fill colour. */
    byte[] colour(Object channels) {
        byte[] given = new VectorLayout(channel.seenByKernels, order.channels)
                .encode(channel.stored == Scalar.HALF ? halvesAsFloats(channels) : channels);
        return Arrays.copyOf(given, 4 * channel.seenByKernels.bytes());
    }

    /** A short holds a half as its bits, here as in a transfer. */
    private static Object[] halvesAsFloats(Object channels) {
        Object[] values = new Object[Array.getLength(channels)];
        Arrays.setAll(
                values,
                i -> Array.get(channels, i) instanceof Short bits
                        ? (Object) Half.toFloat(bits)
                        : Array.get(channels, i));
        return values;
    }

    @Override
    public String toString() {
        return order + " " + channel;
    }
}
