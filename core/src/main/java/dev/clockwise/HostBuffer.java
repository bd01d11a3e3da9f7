package dev.clockwise;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_SHORT_UNALIGNED;
import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.CheckReturnValue;
import dev.clockwise.internal.data.HostData;
import dev.clockwise.internal.memory.Mapping;
import dev.clockwise.internal.transfer.Copy;
import dev.clockwise.internal.transfer.Transfers;
import java.lang.foreign.MemorySegment;

/**
 * Native memory that the host reads and writes directly: {@linkplain Context#pinned pinned memory} for transfers that
 * overlap kernels, or a {@linkplain Queue#map mapped buffer}.
 *
 * <p>Every access is checked, here and through its {@link #segment}, so none can outlive the memory. Bulk
 * methods count elements. The methods for one number count lanes, as an array would.
 *
 * @param <A> the Java array that holds its elements
 */
public final class HostBuffer<A> implements AutoCloseable {
    final Mapping mapping;
    final long offset;
    private final Transfers transfers;

    private final Type<A> type;
    private final Class<?> holds;
    private final long lanes;
    private final MemorySegment segment;

    HostBuffer(Transfers transfers, Mapping mapping, Type<A> type, MemorySegment segment) {
        this.transfers = transfers;
        this.mapping = mapping;
        this.type = type;
        this.holds = type.layout.arrayClass();
        this.segment = segment;
        this.lanes = length() * type.layout.slots();
        this.offset = segment.address() - mapping.unchecked().address();
    }

    /** Returns the type of an element. */
    public Type<A> type() {
        return type;
    }

    /** Returns the number of elements. */
    public long length() {
        return bytes() / type.bytes();
    }

    /** Returns the size of the memory. */
    public long bytes() {
        return segment.byteSize();
    }

    /** Returns the memory, which is read-only if it was mapped for reading. Once this is closed, each access throws an {@code IllegalStateException}. */
    public MemorySegment segment() {
        mapping.requireOpen();
        return segment;
    }

    /** Returns a view of some of the elements. Closing either closes both. */
    @CheckReturnValue
    public HostBuffer<A> range(long start, long length) {
        Buffer.requireRange(start, length, length(), this);
        return new HostBuffer<>(transfers, mapping, type, segment.asSlice(start * type.bytes(), length * type.bytes()));
    }

    /** Returns a copy of all elements. */
    public A toArray() {
        return get(0, type.newArray(length(), this, "use get(start, into)"));
    }

    /** Fills an array with the elements from {@code start} on, and returns it. */
    public A get(long start, A into) {
        copy(start, requireNonNull(into), false);
        return into;
    }

    /** Fills an NIO buffer from its position to its limit with the elements from {@code start} on. */
    public void get(long start, java.nio.Buffer into) {
        copy(start, into, false);
    }

    /** Fills a segment with the elements from {@code start} on. */
    public void get(long start, MemorySegment into) {
        copy(start, into, false);
    }

    /** Stores an array's elements from {@code start} on. */
    public HostBuffer<A> put(long start, A source) {
        copy(start, requireNonNull(source), true);
        return this;
    }

    /** Stores an NIO buffer's elements, from its position to its limit, from {@code start} on. */
    public HostBuffer<A> put(long start, java.nio.Buffer source) {
        copy(start, source, true);
        return this;
    }

    /** Stores a segment's elements from {@code start} on. */
    public HostBuffer<A> put(long start, MemorySegment source) {
        copy(start, source, true);
        return this;
    }

    private void copy(long start, Object data, boolean stores) {
        if (stores) {
            requireWritable();
        }
        HostData host = HostData.of(type.layout, data, !stores);
        Buffer.requireRange(start, host.bytes() / type.bytes(), length(), this);
        host.requireAccessible();
        try {
            transfers.copy(new Copy(host, type.bytes(), stores), segment().asSlice(start * type.bytes(), host.bytes()));
        } catch (IllegalStateException e) {
            throw explained(e);
        }
    }

    /** Returns one lane of a {@code float} type. */
    public float getFloat(long lane) {
        requireLane(lane, float[].class);
        try {
            return segment.getAtIndex(JAVA_FLOAT_UNALIGNED, lane);
        } catch (IllegalStateException e) {
            throw explained(e);
        }
    }

    /** Sets one lane of a {@code float} type. */
    public void setFloat(long lane, float value) {
        requireWritable();
        requireLane(lane, float[].class);
        try {
            segment.setAtIndex(JAVA_FLOAT_UNALIGNED, lane, value);
        } catch (IllegalStateException e) {
            throw explained(e);
        }
    }

    /** Returns one lane of a {@code double} type. */
    public double getDouble(long lane) {
        requireLane(lane, double[].class);
        try {
            return segment.getAtIndex(JAVA_DOUBLE_UNALIGNED, lane);
        } catch (IllegalStateException e) {
            throw explained(e);
        }
    }

    /** Sets one lane of a {@code double} type. */
    public void setDouble(long lane, double value) {
        requireWritable();
        requireLane(lane, double[].class);
        try {
            segment.setAtIndex(JAVA_DOUBLE_UNALIGNED, lane, value);
        } catch (IllegalStateException e) {
            throw explained(e);
        }
    }

    /** Returns one lane of a {@code long} or {@code ulong} type. */
    public long getLong(long lane) {
        requireLane(lane, long[].class);
        try {
            return segment.getAtIndex(JAVA_LONG_UNALIGNED, lane);
        } catch (IllegalStateException e) {
            throw explained(e);
        }
    }

    /** Sets one lane of a {@code long} or {@code ulong} type. */
    public void setLong(long lane, long value) {
        requireWritable();
        requireLane(lane, long[].class);
        try {
            segment.setAtIndex(JAVA_LONG_UNALIGNED, lane, value);
        } catch (IllegalStateException e) {
            throw explained(e);
        }
    }

    /** Returns one lane of an {@code int} or {@code uint} type. */
    public int getInt(long lane) {
        requireLane(lane, int[].class);
        try {
            return segment.getAtIndex(JAVA_INT_UNALIGNED, lane);
        } catch (IllegalStateException e) {
            throw explained(e);
        }
    }

    /** Sets one lane of an {@code int} or {@code uint} type. */
    public void setInt(long lane, int value) {
        requireWritable();
        requireLane(lane, int[].class);
        try {
            segment.setAtIndex(JAVA_INT_UNALIGNED, lane, value);
        } catch (IllegalStateException e) {
            throw explained(e);
        }
    }

    /** Returns one lane of a {@code short}, {@code ushort} or {@code half} type. */
    public short getShort(long lane) {
        requireLane(lane, short[].class);
        try {
            return segment.getAtIndex(JAVA_SHORT_UNALIGNED, lane);
        } catch (IllegalStateException e) {
            throw explained(e);
        }
    }

    /** Sets one lane of a {@code short}, {@code ushort} or {@code half} type. */
    public void setShort(long lane, short value) {
        requireWritable();
        requireLane(lane, short[].class);
        try {
            segment.setAtIndex(JAVA_SHORT_UNALIGNED, lane, value);
        } catch (IllegalStateException e) {
            throw explained(e);
        }
    }

    /** Returns one lane of a {@code char} or {@code uchar} type. */
    public byte getByte(long lane) {
        requireLane(lane, byte[].class);
        try {
            return segment.getAtIndex(JAVA_BYTE, lane);
        } catch (IllegalStateException e) {
            throw explained(e);
        }
    }

    /** Sets one lane of a {@code char} or {@code uchar} type. */
    public void setByte(long lane, byte value) {
        requireWritable();
        requireLane(lane, byte[].class);
        try {
            segment.setAtIndex(JAVA_BYTE, lane, value);
        } catch (IllegalStateException e) {
            throw explained(e);
        }
    }

    /** The segment says only that it is closed, and not what or why. */
    private IllegalStateException explained(IllegalStateException refusal) {
        mapping.requireOpen();
        return refusal;
    }

    private void requireLane(long lane, Class<?> arrayClass) {
        if (arrayClass != holds || lane < 0 || lane >= lanes) {
            throw refusal(lane, arrayClass);
        }
    }

    /** Apart, so that what is left of an access is small enough to be inlined. */
    private IllegalArgumentException refusal(long lane, Class<?> arrayClass) {
        return new IllegalArgumentException(
                arrayClass != holds
                        ? this + " holds " + type + ", not " + arrayClass.componentType()
                        : "Lane " + lane + " is out of range for " + this);
    }

    void requireWritable() {
        if (segment.isReadOnly()) {
            throw new IllegalStateException(
                    "Cannot change " + this + ": it was mapped for reading. Use map() instead.");
        }
    }

    /**
     * Frees pinned memory, or unmaps a buffer, once the transfers that borrow it have ended. It does not wait; commands on
     * any queue see what was written to a mapping. Closing twice is harmless.
     */
    @Override
    public void close() {
        mapping.close();
    }

    @Override
    public String toString() {
        return length() + " elements of " + mapping;
    }
}
