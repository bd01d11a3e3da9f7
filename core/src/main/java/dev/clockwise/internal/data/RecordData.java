package dev.clockwise.internal.data;

import java.nio.ByteBuffer;

/** Structs in an array of records. */
final class RecordData implements HostData {
    private final StructLayout layout;
    private final Object[] records;

    RecordData(StructLayout layout, Object[] records) {
        this.layout = layout;
        this.records = records;
    }

    /** Finds a bad record before any is sent, so that a refused write changes nothing. */
    void check() {
        for (int i = 0; i < records.length; i++) {
            try {
                layout.codec().check(records[i]);
            } catch (IllegalArgumentException e) {
                throw new IllegalArgumentException("Cannot write element " + i + ": " + e.getMessage(), e);
            }
        }
    }

    @Override
    public long bytes() {
        return (long) records.length * layout.bytes();
    }

    @Override
    public Object owner() {
        return records;
    }

    @Override
    public void copyTo(long offset, ByteBuffer chunk) {
        int index = (int) (offset / layout.bytes());
        for (int at = 0; at < chunk.capacity(); at += layout.bytes()) {
            layout.codec().write(chunk, at, records[index++]);
        }
    }

    @Override
    public void copyFrom(long offset, ByteBuffer chunk) {
        int index = (int) (offset / layout.bytes());
        for (int at = 0; at < chunk.capacity(); at += layout.bytes()) {
            records[index++] = layout.codec().read(chunk, at);
        }
    }
}
