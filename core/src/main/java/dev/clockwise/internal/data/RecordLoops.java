package dev.clockwise.internal.data;

import static java.util.Objects.requireNonNull;

import dev.clockwise.internal.util.Failures;
import java.io.IOException;
import java.io.InputStream;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandles;

/** Moves runs of one kind of record. A run fills all of its memory, which is under 2 GiB, and starts at {@code first} in its array. */
interface RecordLoops {
    /** Throws for the first record that {@link #write} could not write whole. */
    void check(Object[] records);

    void read(MemorySegment memory, Object[] records, int first);

    void write(MemorySegment memory, Object[] records, int first);

    static RecordLoops of(StructCodec codec) {
        Class<?> template = RecordLoopsTemplate.class;
        try (InputStream bytes = requireNonNull(
                template.getResourceAsStream(template.getSimpleName().concat(".class")))) {
            return (RecordLoops) MethodHandles.lookup()
                    .defineHiddenClassWithClassData(bytes.readAllBytes(), codec, true)
                    .lookupClass()
                    .getDeclaredConstructor()
                    .newInstance();
        } catch (IOException | ReflectiveOperationException e) {
            throw Failures.unchecked(e);
        }
    }
}
