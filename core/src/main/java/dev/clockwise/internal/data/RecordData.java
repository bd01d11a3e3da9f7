package dev.clockwise.internal.data;

import java.lang.foreign.MemorySegment;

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
        layout.loops().check(records);
    }

    @Override
    public long bytes() {
        return (long) records.length * layout.bytes();
    }

    /** A constructor need not be thread-safe, and on another thread it may wait for a lock or a class that the caller holds. */
    @Override
    public boolean mayBeFilledByMany() {
        return false;
    }

    @Override
    public Object owner() {
        return records;
    }

    @Override
    public void copyTo(long offset, MemorySegment chunk) {
        layout.loops().write(chunk, records, (int) (offset / layout.bytes()));
    }

    @Override
    public void copyFrom(long offset, MemorySegment chunk) {
        layout.loops().read(chunk, records, (int) (offset / layout.bytes()));
    }
}
