package dev.clockwise.internal.data;

import java.nio.ByteBuffer;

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
    public void copyTo(long offset, ByteBuffer chunk) {
        int size = chunk.capacity();
        if (size > 0) {
            chunk.put(0, element);
        }
        for (long filled = element.length; filled < size; filled *= 2) {
            chunk.put((int) filled, chunk, 0, (int) Math.min(filled, size - filled));
        }
    }

    @Override
    public void copyFrom(long offset, ByteBuffer chunk) {
        throw new UnsupportedOperationException("A fill only goes to the device");
    }
}
