package dev.clockwise.internal.data;

import static java.util.Objects.requireNonNull;

import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * The host's side of a transfer. Offsets are in bytes and fall on element boundaries, and a chunk is in the device's form. Disjoint
 * chunks may be copied from several threads at once, apart from what {@link #mayBeFilledByMany} rules out.
 */
public sealed interface HostData permits SegmentData, RecordData, RepeatedData {
    long bytes();

    /** Returns the user's object, by which two transfers can be seen to use the same memory. */
    Object owner();

    void copyTo(long offset, MemorySegment chunk);

    void copyFrom(long offset, MemorySegment chunk);

    /** Returns whether it lies outside the Java heap, where a driver could be writing to it. */
    default boolean isNative() {
        return false;
    }

    /** Returns its memory, if a driver can take that as it is. */
    default @Nullable MemorySegment verbatim() {
        return null;
    }

    /** Returns the scope of its arena, if only one thread may use that. */
    default MemorySegment.@Nullable Scope confinement() {
        return null;
    }

    /** Returns the same data for helping threads, which must have ended before the caller goes on and could close its arena. */
    default HostData lentToOtherThreads() {
        return this;
    }

    /** Throws unless this thread can reach it now. */
    default void requireAccessible() {}

    /** Returns whether several threads may run {@link #copyFrom}. */
    default boolean mayBeFilledByMany() {
        return true;
    }

    /** Checks and wraps an array, a segment, or an NIO buffer, of which the part from position to limit counts. */
    static HostData of(Layout layout, Object data, boolean willBeWritten) {
        requireNonNull(data, "host data");
        HostData host = data instanceof MemorySegment segment
                ? new SegmentData(segment, null, segment)
                : data instanceof java.nio.Buffer buffer
                        ? SegmentData.ofBuffer(layout, buffer)
                        : ofArray(layout, data, willBeWritten);
        if (willBeWritten
                && host instanceof SegmentData memory
                && memory.segment().isReadOnly()) {
            throw new IllegalArgumentException(
                    "Cannot read into a read-only " + SegmentData.kind(data) + "; pass a writable one");
        }
        if (host.bytes() % layout.bytes() != 0) {
            throw new IllegalArgumentException("The host data has " + host.bytes()
                    + " bytes, which is no whole number of " + layout + "; each takes " + layout.bytes() + " bytes, or "
                    + layout.slots() + " places of an array");
        }
        return host;
    }

    private static HostData ofArray(Layout layout, Object array, boolean willBeWritten) {
        if (array.getClass() != layout.arrayClass()) {
            throw new IllegalArgumentException("Elements of type " + layout + " are held in a "
                    + layout.arrayClass().getSimpleName() + ", not in a "
                    + array.getClass().getSimpleName());
        }
        if (layout instanceof StructLayout struct) {
            RecordData records = new RecordData(struct, (Object[]) array);
            if (!willBeWritten) {
                records.check();
            }
            return records;
        }
        return SegmentData.ofArray(array);
    }
}
