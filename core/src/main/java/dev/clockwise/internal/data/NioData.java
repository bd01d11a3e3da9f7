package dev.clockwise.internal.data;

import dev.clockwise.internal.driver.HostPointer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.nio.ShortBuffer;

/**
 * Numbers in a primitive array or an NIO buffer.
 *
 * @param view starts at the first number and ends at the last, and is typed wherever bytes have to be swapped
 */
record NioData(java.nio.Buffer view, int laneBytes, boolean nativeOrder, Object owner) implements HostData {
    static NioData ofArray(Object array) {
        if (array instanceof float[] values) {
            return new NioData(FloatBuffer.wrap(values), Float.BYTES, true, array);
        } else if (array instanceof int[] values) {
            return new NioData(IntBuffer.wrap(values), Integer.BYTES, true, array);
        } else if (array instanceof byte[] values) {
            return new NioData(ByteBuffer.wrap(values), Byte.BYTES, true, array);
        } else if (array instanceof double[] values) {
            return new NioData(DoubleBuffer.wrap(values), Double.BYTES, true, array);
        } else if (array instanceof long[] values) {
            return new NioData(LongBuffer.wrap(values), Long.BYTES, true, array);
        }
        return new NioData(ShortBuffer.wrap((short[]) array), Short.BYTES, true, array);
    }

    static HostData of(Layout layout, java.nio.Buffer buffer, boolean willBeWritten) {
        if (willBeWritten && buffer.isReadOnly()) {
            throw new IllegalArgumentException(
                    "Cannot read into a read-only " + kind(buffer) + "; pass a writable one");
        }
        if (buffer instanceof ByteBuffer bytes) {
            return ofBytes(layout, bytes);
        }
        Class<?> carrier = layout.arrayClass().componentType();
        ByteOrder order = buffer instanceof FloatBuffer b && carrier == float.class
                ? b.order()
                : buffer instanceof IntBuffer b && carrier == int.class
                        ? b.order()
                        : buffer instanceof DoubleBuffer b && carrier == double.class
                                ? b.order()
                                : buffer instanceof LongBuffer b && carrier == long.class
                                        ? b.order()
                                        : buffer instanceof ShortBuffer b && carrier == short.class ? b.order() : null;
        if (order == null) {
            throw new IllegalArgumentException("A " + kind(buffer) + " cannot hold elements of type " + layout
                    + "; pass a buffer of their own type or a ByteBuffer");
        }
        return new NioData(buffer.slice(), layout.bytes() / layout.slots(), order == ByteOrder.nativeOrder(), buffer);
    }

    private static HostData ofBytes(Layout layout, ByteBuffer buffer) {
        ByteBuffer bytes = buffer.slice().order(buffer.order());
        int laneBytes = layout.bytes() / layout.slots();
        // A ragged end stays in bytes, so that the caller sees it and refuses it.
        if (buffer.order() == ByteOrder.nativeOrder() || laneBytes == 1 || bytes.capacity() % laneBytes != 0) {
            return new NioData(bytes, Byte.BYTES, true, buffer);
        }
        if (layout instanceof StructLayout struct) {
            return new SwappedStructData(struct, bytes, buffer);
        }
        java.nio.Buffer lanes = switch (laneBytes) {
            case Short.BYTES -> bytes.asShortBuffer();
            case Integer.BYTES -> bytes.asIntBuffer();
            default -> bytes.asLongBuffer();
        };
        return new NioData(lanes, laneBytes, false, buffer);
    }

    private static String kind(java.nio.Buffer buffer) {
        Class<?> type = buffer.getClass();
        while (type.getSuperclass() != java.nio.Buffer.class) {
            type = type.getSuperclass();
        }
        return type.getSimpleName();
    }

    @Override
    public long bytes() {
        return (long) view.capacity() * laneBytes;
    }

    @Override
    public boolean isAddressable() {
        return isDirect() || view.hasArray();
    }

    @Override
    public HostPointer pointer(long offset) {
        return HostPointer.to(view, view.isDirect() ? offset : (long) view.arrayOffset() * laneBytes + offset);
    }

    @Override
    public boolean isDirect() {
        return nativeOrder && view.isDirect();
    }

    @Override
    public void copyTo(long offset, ByteBuffer chunk) {
        copy(view, (int) (offset / laneBytes), viewOf(chunk), 0, chunk.capacity() / laneBytes);
    }

    @Override
    public void copyFrom(long offset, ByteBuffer chunk) {
        copy(viewOf(chunk), 0, view, (int) (offset / laneBytes), chunk.capacity() / laneBytes);
    }

    private java.nio.Buffer viewOf(ByteBuffer chunk) {
        return view instanceof FloatBuffer
                ? chunk.asFloatBuffer()
                : view instanceof IntBuffer
                        ? chunk.asIntBuffer()
                        : view instanceof DoubleBuffer
                                ? chunk.asDoubleBuffer()
                                : view instanceof LongBuffer
                                        ? chunk.asLongBuffer()
                                        : view instanceof ShortBuffer ? chunk.asShortBuffer() : chunk;
    }

    /** A bulk copy between typed buffers swaps the bytes where their orders differ. */
    private static void copy(java.nio.Buffer from, int fromIndex, java.nio.Buffer to, int toIndex, int count) {
        if (to instanceof FloatBuffer target) {
            target.put(toIndex, (FloatBuffer) from, fromIndex, count);
        } else if (to instanceof IntBuffer target) {
            target.put(toIndex, (IntBuffer) from, fromIndex, count);
        } else if (to instanceof DoubleBuffer target) {
            target.put(toIndex, (DoubleBuffer) from, fromIndex, count);
        } else if (to instanceof LongBuffer target) {
            target.put(toIndex, (LongBuffer) from, fromIndex, count);
        } else if (to instanceof ShortBuffer target) {
            target.put(toIndex, (ShortBuffer) from, fromIndex, count);
        } else {
            ((ByteBuffer) to).put(toIndex, (ByteBuffer) from, fromIndex, count);
        }
    }
}
