package dev.clockwise.internal.data;

import dev.clockwise.internal.util.Failures;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import org.jspecify.annotations.Nullable;

/** Moves one record in and out of native memory, through the method handles that {@link StructHandles} composes. */
record StructCodec(Class<?> arrayClass, int bytes, MethodHandle checker, MethodHandle reader, MethodHandle writer) {
    /** Throws for a record that {@link #write} could not write whole. */
    void check(@Nullable Object value) {
        try {
            checker.invokeExact(value);
        } catch (Throwable e) {
            throw Failures.unchecked(e);
        }
    }

    Object read(MemorySegment memory, int at) {
        try {
            return (Object) reader.invokeExact(memory, at);
        } catch (Throwable e) {
            throw Failures.unchecked(e);
        }
    }

    void write(MemorySegment memory, int at, Object value) {
        try {
            writer.invokeExact(memory, at, value);
        } catch (Throwable e) {
            throw Failures.unchecked(e);
        }
    }
}
