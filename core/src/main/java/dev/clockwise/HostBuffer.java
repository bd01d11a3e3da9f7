package dev.clockwise;

import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.CheckReturnValue;
import dev.clockwise.internal.data.HostData;
import dev.clockwise.internal.run.Mapping;
import dev.clockwise.internal.transfer.Copy;

/**
 * Native memory that the host reads and writes directly: {@linkplain Context#pinned pinned memory} for transfers that
 * overlap kernels, or a {@linkplain Queue#map mapped buffer}.
 *
 * <p>It hands out no {@code ByteBuffer}, since one that outlived the memory would crash the JVM; every access here is
 * checked. Bulk methods count elements. The methods for one number count lanes, as an array would.
 *
 * @param <A> the Java array that holds its elements
 */
public final class HostBuffer<A> implements AutoCloseable {
    final Mapping mapping;
    final int offset;

    private final Type<A> type;
    private final Class<?> holds;
    private final int bytes;
    private final boolean writable;

    HostBuffer(Mapping mapping, Type<A> type, long offset, long bytes, boolean writable) {
        this.mapping = mapping;
        this.type = type;
        this.holds = type.layout.arrayClass();
        this.offset = Math.toIntExact(offset);
        this.bytes = Math.toIntExact(bytes);
        this.writable = writable;
    }

    /** Returns the type of an element. */
    public Type<A> type() {
        return type;
    }

    /** Returns the number of elements. */
    public long length() {
        return bytes / type.bytes();
    }

    /** Returns the size of the memory. */
    public long bytes() {
        return bytes;
    }

    /** Returns a view of some of the elements. Closing either closes both. */
    @CheckReturnValue
    public HostBuffer<A> range(long start, long length) {
        Buffer.requireRange(start, length, length(), this);
        return new HostBuffer<>(mapping, type, offset + start * type.bytes(), length * type.bytes(), writable);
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

    private void copy(long start, Object data, boolean stores) {
        if (stores) {
            requireWritable();
        }
        HostData host = HostData.of(type.layout, data, !stores);
        Buffer.requireRange(start, host.bytes() / type.bytes(), length(), this);
        mapping.guarded().copy(offset + (int) start * type.bytes(), new Copy(host, type.bytes(), stores));
    }

    /** Returns one lane of a {@code float} type. */
    public float getFloat(long lane) {
        return Float.intBitsToFloat((int) load(lane, float[].class, Float.BYTES));
    }

    /** Sets one lane of a {@code float} type. */
    public void setFloat(long lane, float value) {
        store(lane, float[].class, Float.BYTES, Float.floatToRawIntBits(value));
    }

    /** Returns one lane of a {@code double} type. */
    public double getDouble(long lane) {
        return Double.longBitsToDouble(load(lane, double[].class, Double.BYTES));
    }

    /** Sets one lane of a {@code double} type. */
    public void setDouble(long lane, double value) {
        store(lane, double[].class, Double.BYTES, Double.doubleToRawLongBits(value));
    }

    /** Returns one lane of a {@code long} or {@code ulong} type. */
    public long getLong(long lane) {
        return load(lane, long[].class, Long.BYTES);
    }

    /** Sets one lane of a {@code long} or {@code ulong} type. */
    public void setLong(long lane, long value) {
        store(lane, long[].class, Long.BYTES, value);
    }

    /** Returns one lane of an {@code int} or {@code uint} type. */
    public int getInt(long lane) {
        return (int) load(lane, int[].class, Integer.BYTES);
    }

    /** Sets one lane of an {@code int} or {@code uint} type. */
    public void setInt(long lane, int value) {
        store(lane, int[].class, Integer.BYTES, value);
    }

    /** Returns one lane of a {@code short}, {@code ushort} or {@code half} type. */
    public short getShort(long lane) {
        return (short) load(lane, short[].class, Short.BYTES);
    }

    /** Sets one lane of a {@code short}, {@code ushort} or {@code half} type. */
    public void setShort(long lane, short value) {
        store(lane, short[].class, Short.BYTES, value);
    }

    /** Returns one lane of a {@code char} or {@code uchar} type. */
    public byte getByte(long lane) {
        return (byte) load(lane, byte[].class, Byte.BYTES);
    }

    /** Sets one lane of a {@code char} or {@code uchar} type. */
    public void setByte(long lane, byte value) {
        store(lane, byte[].class, Byte.BYTES, value);
    }

    private long load(long lane, Class<?> arrayClass, int size) {
        return mapping.guarded().load(index(lane, arrayClass, size), size);
    }

    private void store(long lane, Class<?> arrayClass, int size, long bits) {
        requireWritable();
        mapping.guarded().store(index(lane, arrayClass, size), size, bits);
    }

    private int index(long lane, Class<?> arrayClass, int size) {
        // As ints, the JIT compiler can check a whole loop's range at once.
        if (arrayClass != holds || lane != (int) lane || (int) lane < 0 || (int) lane >= bytes / size) {
            throw refusal(lane, arrayClass);
        }
        return offset / size + (int) lane;
    }

    /** Apart, so that what is left of an access is small enough to be inlined. */
    private IllegalArgumentException refusal(long lane, Class<?> arrayClass) {
        return new IllegalArgumentException(
                arrayClass != holds
                        ? this + " holds " + type + ", not " + arrayClass.componentType()
                        : "Lane " + lane + " is out of range for " + this);
    }

    void requireWritable() {
        if (!writable) {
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
