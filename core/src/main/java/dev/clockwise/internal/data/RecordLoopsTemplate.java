package dev.clockwise.internal.data;

import dev.clockwise.internal.util.Failures;
import java.lang.constant.ConstantDescs;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandles;

/**
 * Loaded anew as a hidden class for each kind of record, and never used as it is. The JIT compiler inlines a method handle only if it is
 * a constant, as those of a record in a static field are.
 */
final class RecordLoopsTemplate implements RecordLoops {
    private static final StructCodec CODEC = classData();

    private static StructCodec classData() {
        try {
            return MethodHandles.classData(MethodHandles.lookup(), ConstantDescs.DEFAULT_NAME, StructCodec.class);
        } catch (IllegalAccessException e) {
            throw Failures.unchecked(e);
        }
    }

    @Override
    public void check(Object[] records) {
        for (int i = 0; i < records.length; i++) {
            try {
                CODEC.check(records[i]);
            } catch (IllegalArgumentException e) {
                throw new IllegalArgumentException("Cannot write element " + i + ": " + e.getMessage(), e);
            }
        }
    }

    @Override
    public void read(MemorySegment memory, Object[] records, int first) {
        int count = (int) (memory.byteSize() / CODEC.bytes());
        for (int i = 0; i < count; i++) {
            // Without the cast, the JIT compiler guesses that the array is an Object[], and has to start again.
            ((Object[]) CODEC.arrayClass().cast(records))[first + i] = CODEC.read(memory, i * CODEC.bytes());
        }
    }

    @Override
    public void write(MemorySegment memory, Object[] records, int first) {
        int count = (int) (memory.byteSize() / CODEC.bytes());
        for (int i = 0; i < count; i++) {
            CODEC.write(memory, i * CODEC.bytes(), records[first + i]);
        }
    }
}
