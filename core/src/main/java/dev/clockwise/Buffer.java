package dev.clockwise;

import com.google.errorprone.annotations.CheckReturnValue;
import dev.clockwise.internal.driver.Block;
import dev.clockwise.internal.driver.DeviceSpec;
import dev.clockwise.internal.memory.Allocation;
import dev.clockwise.internal.transfer.MemoryOperation;
import dev.clockwise.internal.util.Shares;
import dev.clockwise.trace.Extent;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/**
 * An array of elements in device memory, which kernels take as a pointer. Made by {@link Context#buffer} or {@link
 * Context#scratch}.
 *
 * @param <A> the Java array that holds its elements
 */
public final class Buffer<A> extends Region<A> implements AutoCloseable {
    private final Access access;

    Buffer(Context context, Allocation memory, Type<A> type, long length, Access access) {
        super(context, memory, type, Block.linear(type.bytes(), 0, length), null);
        this.access = access;
    }

    static Supplier<String> describing(Type<?> type, long length) {
        return () -> "buffer " + type + "[" + length + "]";
    }

    /** Returns what kernels may do with it. */
    public Access access() {
        return access;
    }

    /** Returns consecutive elements, at any offset, to transfer, copy, fill or map. */
    @CheckReturnValue
    public Region<A> range(long offset, long length) {
        requireRange(offset, length, length(), this);
        return new Region<>(context, memory, type, Block.linear(type.bytes(), offset, length), null);
    }

    static void requireRange(long offset, long length, long available, Object owner) {
        if (offset < 0 || length < 0 || offset > available - length) {
            throw new IllegalArgumentException(
                    length + " elements from offset " + offset + " are out of range for " + owner);
        }
    }

    /** Returns a rectangle of this buffer, seen as rows of {@code rowLength} elements. */
    @CheckReturnValue
    public Region<A> region(Box box, long rowLength) {
        return region(box, rowLength, rowLength > 0 ? Math.max(1, length() / rowLength) : 1);
    }

    /** Returns a box of this buffer, seen as slices of {@code rows} rows of {@code rowLength} elements. */
    @CheckReturnValue
    public Region<A> region(Box box, long rowLength, long rows) {
        if (rowLength < 1 || rows < 1) {
            throw new IllegalArgumentException(
                    "Rows of " + rowLength + " and slices of " + rows + " rows must both be at least 1");
        }
        Extent bounds = new Extent(rowLength, rows, length() / rowLength / rows);
        return new Region<>(context, memory, type, box.within(bounds, Block.Form.RECTANGLE, type.bytes(), this), null);
    }

    /**
     * Makes a sub-buffer, which shares this buffer's memory and can be a kernel's argument. It is closed with this buffer at
     * the latest.
     *
     * @throws IllegalArgumentException if the offset is no multiple of {@link #sliceAlignment()}
     */
    public Buffer<A> slice(long offset, long length) {
        requireRange(offset, length, length(), this);
        long step = sliceAlignment();
        if (length > 0 && offset % step != 0) {
            throw new IllegalArgumentException("Cannot slice " + this + " at " + offset
                    + ": the device needs a multiple of " + step + " elements, such as " + offset / step * step
                    + ". For transfers, range() takes any offset.");
        }
        Supplier<String> description = () -> "slice " + offset + ".." + (offset + length) + " of " + this;
        return new Buffer<>(
                context, memory.slice(offset * type.bytes(), length * type.bytes(), description), type, length, access);
    }

    /** Returns how many bytes after another buffer this one starts, if the two are slices or views of the same memory. */
    public OptionalLong bytesAfter(Buffer<?> other) {
        return memory.root() == other.memory.root()
                ? OptionalLong.of(memory.offset() - other.memory.offset())
                : OptionalLong.empty();
    }

    /** Returns the number of elements that a slice's offset must be a multiple of, for every device of the context. */
    public long sliceAlignment() {
        int bytes = memory.context().devices().stream()
                .mapToInt(DeviceSpec::alignmentBytes)
                .max()
                .orElseThrow();
        return Math.max(1, bytes / Integer.lowestOneBit(type.bytes()));
    }

    /** Cuts the buffer into slices that are as equal as alignment allows. The last ones of a short buffer may be empty. */
    public List<Buffer<A>> split(int parts) {
        return splitBy(Shares.equal(parts));
    }

    /** Cuts the buffer into a slice for each weight, as near to its share as alignment allows. */
    public List<Buffer<A>> splitBy(double... weights) {
        long[] cuts = Shares.cuts(length(), sliceAlignment(), weights);
        return IntStream.range(0, weights.length)
                .mapToObj(i -> slice(cuts[i], cuts[i + 1] - cuts[i]))
                .toList();
    }

    /** Returns the same memory as elements of another type. Closing either closes both. */
    @CheckReturnValue
    public <B> Buffer<B> as(Type<B> other) {
        if (bytes() % other.bytes() != 0) {
            throw new IllegalArgumentException(
                    "The " + bytes() + " bytes of " + this + " are no whole number of " + other);
        }
        return new Buffer<>(context, memory, other, bytes() / other.bytes(), access);
    }

    /** Returns a command that moves the buffer to its queue's device now, rather than at its first use there. */
    @CheckReturnValue
    public Command migrate() {
        return new Command(MemoryOperation.migrate(memory, bytes()));
    }

    /**
     * Closes the buffer with its slices and mappings, without waiting. Commands that are already enqueued still run; new ones
     * are refused. Closing twice is harmless.
     */
    @Override
    public void close() {
        memory.close();
    }

    @Override
    public String toString() {
        return memory.toString();
    }
}
