package dev.clockwise;

import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.CheckReturnValue;
import dev.clockwise.internal.data.HostData;
import dev.clockwise.internal.data.StructLayout;
import dev.clockwise.internal.driver.Block;
import dev.clockwise.internal.launch.Value;
import dev.clockwise.internal.memory.Allocation;
import dev.clockwise.internal.queue.Operation;
import dev.clockwise.internal.transfer.HostTransfer;
import dev.clockwise.internal.transfer.MemoryOperation;
import dev.clockwise.trace.CommandKind;
import java.lang.foreign.MemorySegment;
import java.util.Collections;
import org.jspecify.annotations.Nullable;

/**
 * Elements on a device: a whole {@link Buffer} or {@link Image}, or a part of one. Making a region costs no driver call.
 *
 * <p>Host data for a region holds exactly its elements, packed row after row. It is one of these:
 *
 * <ul>
 *   <li>an array;
 *   <li>a {@link MemorySegment} of any kind and size, whose bytes are as the device sees them;
 *   <li>an NIO buffer of the lanes' type or of bytes, in either byte order. The part from position to limit counts, and the
 *       position is left alone.
 * </ul>
 *
 * <p>A command borrows its host data until it completes: leave that alone, and its arena open, until then. No other thread can
 * reach a confined arena, so enqueueing such a transfer waits until it has run.
 *
 * @param <A> the Java array that holds the elements
 */
@CheckReturnValue
public sealed class Region<A> permits Buffer, Image {
    final Context context;
    final Allocation memory;
    final Type<A> type;
    final Block block;
    final Value argument;
    final @Nullable ImageFormat<A> format;

    Region(Context context, Allocation memory, Type<A> type, Block block, @Nullable ImageFormat<A> format) {
        this.context = context;
        this.memory = memory;
        this.type = type;
        this.block = block;
        this.argument = new Value.Pointer(memory, this);
        this.format = format;
    }

    /** Returns the type of an element or pixel. */
    public final Type<A> type() {
        return type;
    }

    /** Returns the number of elements or pixels. */
    public final long length() {
        return block.size().volume();
    }

    /** Returns the size of the elements when packed. */
    public final long bytes() {
        return block.bytes();
    }

    /** Returns a command that copies this region, on the device, to one of the same size that it does not overlap. */
    public final Command copyTo(Region<A> target) {
        return new Command(Copies.between(this, target));
    }

    /**
     * Returns a command that sets every element to a value, given as a kernel argument of that type would be. One number
     * serves for all lanes. For an image the value is a colour as a kernel would write it, red first.
     */
    public final Command fill(Object value) {
        try {
            byte[] element = format == null ? type.layout.encode(inAllLanes(value)) : format.colour(inAllLanes(value));
            return new Command(MemoryOperation.fill(context.transfers, memory, block, element));
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(
                    "Cannot fill " + this + " with " + Arguments.describe(value) + ": " + e.getMessage(), e);
        }
    }

    private Object inAllLanes(Object value) {
        return value.getClass().isArray() || type.layout instanceof StructLayout
                ? value
                : Collections.nCopies(type.layout.slots(), value).toArray();
    }

    /** Returns a command that writes an array to this region. */
    public final Command upload(A source) {
        return new Command(transfer(true, false, requireNonNull(source)));
    }

    /** Returns a command that writes an NIO buffer to this region. */
    public final Command upload(java.nio.Buffer source) {
        return new Command(transfer(true, false, source));
    }

    /** Returns a command that writes a segment to this region. */
    public final Command upload(MemorySegment source) {
        return new Command(transfer(true, false, source));
    }

    /** Returns a command that writes pinned memory to this region, with no host thread involved. */
    public final Command upload(HostBuffer<A> source) {
        return pinnedTransfer(true, source);
    }

    /** Returns a command that reads this region into an array. */
    public final Command download(A target) {
        return new Command(transfer(false, false, requireNonNull(target)));
    }

    /** Returns a command that reads this region into an NIO buffer. */
    public final Command download(java.nio.Buffer target) {
        return new Command(transfer(false, false, target));
    }

    /** Returns a command that reads this region into a segment. */
    public final Command download(MemorySegment target) {
        return new Command(transfer(false, false, target));
    }

    /** Returns a command that reads this region into pinned memory, with no host thread involved. */
    public final Command download(HostBuffer<A> target) {
        target.requireWritable();
        return pinnedTransfer(false, target);
    }

    final Operation transfer(boolean toDevice, boolean blocking, Object data) {
        HostData host = HostData.of(type.layout, data, !toDevice);
        requireSameSize(host.bytes());
        return new HostTransfer(
                context.transfers, toDevice ? CommandKind.WRITE : CommandKind.READ, blocking, memory, block, host);
    }

    private Command pinnedTransfer(boolean toDevice, HostBuffer<A> host) {
        requireSameSize(host.bytes());
        return new Command(MemoryOperation.pinnedTransfer(toDevice, memory, block, host.mapping, host.offset));
    }

    private void requireSameSize(long hostBytes) {
        if (hostBytes != bytes()) {
            throw new IllegalArgumentException(
                    "The host data has " + hostBytes / type.bytes() + " elements, but " + this + " has " + length()
                            + ". For a part of a buffer use range(offset, length); for a part of an array, a slice of MemorySegment.ofArray.");
        }
    }

    @Override
    public String toString() {
        return "a region of " + memory;
    }
}
