package dev.clockwise.internal.data;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import java.lang.foreign.MemorySegment;

/** One element over and over, for the fills that OpenCL has no call for. */
public final class RepeatedData implements HostData {
    private final byte[] element;
    private final long bytes;

    public RepeatedData(byte[] element, long bytes) {
        this.element = element;
        this.bytes = bytes;
    }

    @Override
    public long bytes() {
        return bytes;
    }

    @Override
    public Object owner() {
        return element;
    }

    @Override
    public void copyTo(long offset, MemorySegment chunk) {
        long size = chunk.byteSize();
        MemorySegment.copy(element, 0, chunk, JAVA_BYTE, 0, (int) Math.min(size, element.length));
        for (long filled = element.length; filled < size; filled *= 2) {
            MemorySegment.copy(chunk, 0, chunk, filled, Math.min(filled, size - filled));
        }
    }

    @Override
    public void copyFrom(long offset, MemorySegment chunk) {
        throw new UnsupportedOperationException("A fill only goes to the device");
    }
}
