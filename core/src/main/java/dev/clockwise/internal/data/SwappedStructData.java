package dev.clockwise.internal.data;

import java.nio.ByteBuffer;

/** Structs in a byte buffer of the other byte order. */
record SwappedStructData(StructLayout layout, ByteBuffer view, Object owner) implements HostData {
    @Override
    public long bytes() {
        return view.capacity();
    }

    @Override
    public void copyTo(long offset, ByteBuffer chunk) {
        swap(chunk.put(0, view, (int) offset, chunk.capacity()));
    }

    @Override
    public void copyFrom(long offset, ByteBuffer chunk) {
        swap(view.slice((int) offset, chunk.capacity()).put(0, chunk, 0, chunk.capacity()));
    }

    private void swap(ByteBuffer structs) {
        for (int at = 0; at < structs.capacity(); at += layout.bytes()) {
            layout.swapByteOrder(structs, at);
        }
    }
}
