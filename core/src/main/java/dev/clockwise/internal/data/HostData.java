package dev.clockwise.internal.data;

import static java.util.Objects.requireNonNull;

import dev.clockwise.internal.driver.HostPointer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.HashSet;
import java.util.Set;
import java.util.zip.CRC32C;

/**
 * The host's side of a transfer. Offsets are in bytes and fall on element boundaries; a chunk is a whole buffer in
 * native order. Disjoint chunks may be copied from several threads at once.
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

    /** Returns the user's object, by which two transfers can be seen to use the same memory. */
    Object owner();

    void copyTo(long offset, ByteBuffer chunk);

    void copyFrom(long offset, ByteBuffer chunk);

    /** Hashes a few evenly spaced places, which is enough to tell data that comes back unchanged. */
    default long fingerprint(int elementBytes) {
        // A unit that every element type but a struct divides, so that the same bytes hash alike under any of them.
        int unit = 128 % elementBytes == 0 ? 128 : elementBytes;
        long units = bytes() / unit;
        ByteBuffer sample =
                ByteBuffer.allocate(units == 0 ? (int) bytes() : unit).order(ByteOrder.nativeOrder());
        CRC32C hash = new CRC32C();
        long samples = Math.max(1, Math.min(16, units));
        Set<Integer> different = new HashSet<>();
        for (long i = 0; i < samples; i++) {
            copyTo(i * (units - 1) / Math.max(1, samples - 1) * unit, sample);
            hash.update(sample.array());
            different.add(sample.hashCode());
        }
        // Zeros look like any other zeros, so uniform data matches only in the very same array.
        long identity = different.size() == 1 ? System.identityHashCode(owner()) : 0;
        return (hash.getValue() << Integer.SIZE) + 31 * bytes() + identity;
    }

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
