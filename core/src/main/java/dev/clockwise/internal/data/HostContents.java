package dev.clockwise.internal.data;

import dev.clockwise.trace.Contents;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.zip.CRC32C;

/** Hashes host data; {@code salt} keeps the data of different contexts apart. */
public record HostContents(HostData host, int elementBytes, long salt) implements Contents {
    /** Every element type but a struct divides this, so that the same bytes hash alike under any of them. */
    private static final int UNIT_BYTES = 128;

    private static final int SAMPLES = 16;
    private static final int CHUNK_BYTES = 64 << 10;

    @Override
    public long bytes() {
        return host.bytes();
    }

    @Override
    public long sample() {
        int unit = (int) Math.min(bytes(), UNIT_BYTES % elementBytes == 0 ? UNIT_BYTES : elementBytes);
        long units = unit == 0 ? 0 : bytes() / unit;
        int samples = (int) Math.min(SAMPLES, units);
        byte[] first = new byte[0];
        boolean uniform = true;
        CRC32C hash = new CRC32C();
        for (int i = 0; i < samples; i++) {
            byte[] part = new byte[unit];
            host.copyTo(i * (units - 1) / Math.max(1, samples - 1) * unit, MemorySegment.ofArray(part));
            hash.update(part);
            first = i == 0 ? part : first;
            uniform &= Arrays.equals(first, part);
        }
        // Zeros look like any other zeros, so uniform data matches only in the very same array.
        return (hash.getValue() << Integer.SIZE)
                + 31 * bytes()
                + salt
                + (uniform ? System.identityHashCode(host.owner()) : 0);
    }

    @Override
    public long checksum() {
        int step = (int) Math.min(bytes(), Math.max(1, CHUNK_BYTES / elementBytes) * (long) elementBytes);
        byte[] chunk = new byte[step];
        CRC32C hash = new CRC32C();
        for (long offset = 0; offset < bytes(); offset += step) {
            int length = (int) Math.min(step, bytes() - offset);
            host.copyTo(offset, MemorySegment.ofArray(chunk).asSlice(0, length));
            hash.update(chunk, 0, length);
        }
        return hash.getValue() + salt;
    }
}
