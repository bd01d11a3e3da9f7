package dev.clockwise.internal.data;

import dev.clockwise.internal.util.Downcall;
import dev.clockwise.internal.util.Words;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.nio.ShortBuffer;
import org.jspecify.annotations.Nullable;

/**
 * Host data that is plain memory: a segment, a primitive array or an NIO buffer.
 *
 * @param swapped the type of its elements, if their numbers are in the other byte order
 */
public record SegmentData(MemorySegment segment, @Nullable Layout swapped, Object owner) implements HostData {
    /** Owns no arena, so it can reach only memory that every thread can. */
    private static final Thread STRANGER = new Thread(null, null, "", 0, false);

    @SuppressWarnings("IfChainToSwitch") // a first switch on types takes milliseconds to link
    static SegmentData ofArray(Object array) {
        MemorySegment segment;
        if (array instanceof float[] values) {
            segment = MemorySegment.ofArray(values);
        } else if (array instanceof int[] values) {
            segment = MemorySegment.ofArray(values);
        } else if (array instanceof double[] values) {
            segment = MemorySegment.ofArray(values);
        } else if (array instanceof long[] values) {
            segment = MemorySegment.ofArray(values);
        } else if (array instanceof short[] values) {
            segment = MemorySegment.ofArray(values);
        } else {
            segment = MemorySegment.ofArray((byte[]) array);
        }
        return new SegmentData(segment, null, array);
    }

    static SegmentData ofBuffer(Layout layout, java.nio.Buffer buffer) {
        Class<?> holds = layout.arrayClass();
        ByteOrder order = switch (buffer) {
            case ByteBuffer bytes -> bytes.order();
            case FloatBuffer floats when holds == float[].class -> floats.order();
            case IntBuffer ints when holds == int[].class -> ints.order();
            case DoubleBuffer doubles when holds == double[].class -> doubles.order();
            case LongBuffer longs when holds == long[].class -> longs.order();
            case ShortBuffer shorts when holds == short[].class -> shorts.order();
            default ->
                throw new IllegalArgumentException("A " + kind(buffer) + " cannot hold elements of type " + layout
                        + "; pass a buffer of their own type or a ByteBuffer");
        };
        boolean verbatim = order.equals(ByteOrder.nativeOrder()) || holds == byte[].class;
        return new SegmentData(MemorySegment.ofBuffer(buffer), verbatim ? null : layout, buffer);
    }

    /** Returns the name of the public type of a buffer or segment. */
    static String kind(Object data) {
        Class<?> type = data.getClass();
        while (data instanceof java.nio.Buffer && type.getSuperclass() != java.nio.Buffer.class) {
            type = type.getSuperclass();
        }
        return data instanceof MemorySegment ? "MemorySegment" : type.getSimpleName();
    }

    @Override
    public long bytes() {
        return segment.byteSize();
    }

    @Override
    public boolean isNative() {
        return segment.isNative();
    }

    /** A mapped file that has been cut short would end the process in the driver, whereas Java's own copy throws. */
    @Override
    public @Nullable MemorySegment verbatim() {
        return swapped == null && !segment.isMapped() ? segment : null;
    }

    @Override
    public MemorySegment.@Nullable Scope confinement() {
        return segment.isAccessibleBy(STRANGER) ? null : segment.scope();
    }

    @Override
    public HostData lentToOtherThreads() {
        requireAccessible();
        return confinement() == null
                ? this
                : new SegmentData(Downcall.memoryAt(segment.address(), bytes()), swapped, owner);
    }

    @Override
    public void requireAccessible() {
        if (!segment.scope().isAlive()) {
            throw new IllegalStateException("Cannot use the " + kind(owner)
                    + ": its arena is closed. Close it after the transfer has completed.");
        }
        if (!segment.isAccessibleBy(Thread.currentThread())) {
            throw new IllegalStateException("Cannot use the " + kind(owner)
                    + ": its arena is confined to another thread. Use Arena.ofShared().");
        }
    }

    @Override
    public void copyTo(long offset, MemorySegment chunk) {
        copy(segment.asSlice(offset, chunk.byteSize()), chunk);
    }

    @Override
    public void copyFrom(long offset, MemorySegment chunk) {
        copy(chunk, segment.asSlice(offset, chunk.byteSize()));
    }

    private void copy(MemorySegment from, MemorySegment to) {
        if (swapped instanceof VectorLayout vector) {
            Words.copySwapped(from, to, vector.scalar().bytes());
            return;
        }
        to.copyFrom(from);
        if (swapped instanceof StructLayout struct) {
            struct.swapByteOrder(to);
        }
    }
}
