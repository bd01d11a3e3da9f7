package dev.clockwise.internal.data;

import java.lang.foreign.MemorySegment;
import java.lang.reflect.Array;
import org.jspecify.annotations.Nullable;

/** A struct's field that Java holds as an array: a vector, or an array of scalars, vectors or structs. */
record ArrayField(Layout element, int count) {
    /** A lone 3-vector is three numbers, while an array of them keeps its stride, as a buffer does. */
    int length() {
        return count == 1 && element instanceof VectorLayout vector ? vector.lanes() : count * element.slots();
    }

    void check(String name, @Nullable Object array) {
        if (array == null || Array.getLength(array) != length()) {
            throw new IllegalArgumentException(name + " must have length " + length() + " but "
                    + (array == null ? "is null" : "has " + Array.getLength(array)));
        }
        if (element instanceof StructLayout struct) {
            for (Object value : (Object[]) array) {
                struct.codec().check(value);
            }
        }
    }

    Object read(MemorySegment memory, int at) {
        Object array = Array.newInstance(element.arrayClass().componentType(), length());
        host(array).copyFrom(0, window(memory, at));
        return array;
    }

    void write(MemorySegment memory, int at, Object array) {
        host(array).copyTo(0, window(memory, at));
    }

    private HostData host(Object array) {
        return element instanceof StructLayout struct
                ? new RecordData(struct, (Object[]) array)
                : SegmentData.ofArray(array);
    }

    private MemorySegment window(MemorySegment memory, int at) {
        return memory.asSlice(at, (long) length() * (element.bytes() / element.slots()));
    }
}
