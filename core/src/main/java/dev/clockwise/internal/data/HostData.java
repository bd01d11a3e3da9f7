package dev.clockwise.internal.data;

import static java.util.Objects.requireNonNull;

import dev.clockwise.internal.driver.HostPointer;
import java.nio.ByteBuffer;

/**
 * The host's side of a transfer. Offsets are in bytes and fall on element boundaries; a chunk is a whole buffer in
 * native order. Disjoint chunks may be copied from several threads at once, apart from what {@link #mayBeFilledByMany} rules out.
 */
public sealed interface HostData permits NioData, RecordData, SwappedStructData, RepeatedData {
    long bytes();

    /** Returns whether the driver can use the memory as it is. */
    default boolean isAddressable() {
        return false;
    }

    default HostPointer pointer(long offset) {
        throw new IllegalStateException("This data has to be staged");
    }

    /** Returns whether {@link #pointer} leads outside the Java heap. */
    default boolean isDirect() {
        return false;
    }

    /** Returns whether several threads may run {@link #copyFrom}. */
    default boolean mayBeFilledByMany() {
        return true;
    }

    /** Returns the user's object, by which two transfers can be seen to use the same memory. */
    Object owner();

    void copyTo(long offset, ByteBuffer chunk);

    void copyFrom(long offset, ByteBuffer chunk);

    /** Checks and wraps an array or an NIO buffer, of which the part from position to limit counts. */
    static HostData of(Layout layout, Object data, boolean willBeWritten) {
        requireNonNull(data, "host data");
        HostData host = data instanceof java.nio.Buffer buffer
                ? NioData.of(layout, buffer, willBeWritten)
                : ofArray(layout, data, willBeWritten);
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
        return NioData.ofArray(array);
    }
}
