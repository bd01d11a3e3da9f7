package dev.clockwise.internal.data;

import dev.clockwise.internal.util.Words;
import dev.clockwise.trace.Units;
import java.lang.foreign.MemorySegment;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A record laid out as an OpenCL C struct: each field at a multiple of its alignment, the whole padded likewise. */
public final class StructLayout implements Layout {
    private static final int MAX_BYTES = 1 << 20;

    private final Class<?> recordClass;
    private final List<Field> fields = new ArrayList<>();
    private final int bytes;
    private final int alignment;
    private final StructCodec codec;
    // Made when first needed, which for most nested records is never. A race makes two, and either serves.
    private @Nullable RecordLoops loops;

    /**
     * A component of the record.
     *
     * @param count the length of an array in the struct, or 1
     */
    public record Member(RecordComponent component, Layout element, int count) {}

    /** A component in its place. */
    public record Field(RecordComponent component, Layout element, int count, int offset) {}

    public StructLayout(Class<?> recordClass, List<Member> members) {
        this.recordClass = recordClass;
        long end = 0;
        int widest = 1;
        for (Member member : members) {
            long offset = roundUp(end, member.element.alignment());
            end = offset + (long) member.element.bytes() * member.count;
            if (end > MAX_BYTES) {
                throw new IllegalArgumentException(
                        this + " is over the limit of " + Units.bytes(MAX_BYTES) + " for one struct");
            }
            fields.add(new Field(member.component, member.element, member.count, (int) offset));
            widest = Math.max(widest, member.element.alignment());
        }
        this.alignment = widest;
        this.bytes = (int) roundUp(end, widest);
        this.codec = StructHandles.codecOf(recordClass, fields, bytes);
    }

    private static long roundUp(long value, int multiple) {
        return (value + multiple - 1) / multiple * multiple;
    }

    @Override
    public int bytes() {
        return bytes;
    }

    @Override
    public int alignment() {
        return alignment;
    }

    @Override
    public Class<?> arrayClass() {
        return recordClass.arrayType();
    }

    @Override
    public int slots() {
        return 1;
    }

    @Override
    public byte[] encode(Object value) {
        if (!recordClass.isInstance(value)) {
            throw new IllegalArgumentException("that is not a " + this);
        }
        codec.check(value);
        byte[] out = new byte[bytes];
        codec.write(MemorySegment.ofArray(out), 0, value);
        return out;
    }

    public List<Field> fields() {
        return fields;
    }

    /** Returns the type of the number that a byte belongs to, or null for padding. */
    public @Nullable Scalar scalarAt(int offset) {
        for (Field field : fields) {
            int within = offset - field.offset;
            if (within >= 0 && within < field.element.bytes() * field.count) {
                return switch (field.element) {
                    case StructLayout nested -> nested.scalarAt(within % nested.bytes);
                    case VectorLayout vector ->
                        within % vector.bytes()
                                        < vector.lanes() * vector.scalar().bytes()
                                ? vector.scalar()
                                : null;
                };
            }
        }
        return null;
    }

    RecordLoops loops() {
        RecordLoops known = loops;
        if (known == null) {
            known = RecordLoops.of(codec);
            loops = known;
        }
        return known;
    }

    StructCodec codec() {
        return codec;
    }

    /** Reverses the bytes of each number in a run of these structs. */
    void swapByteOrder(MemorySegment structs) {
        for (long at = 0; at < structs.byteSize(); at += bytes) {
            for (Field field : fields) {
                MemorySegment part = structs.asSlice(at + field.offset, (long) field.count * field.element.bytes());
                switch (field.element) {
                    case StructLayout nested -> nested.swapByteOrder(part);
                    case VectorLayout vector ->
                        Words.copySwapped(part, part, vector.scalar().bytes());
                }
            }
        }
    }

    @Override
    public String toString() {
        return recordClass.getSimpleName();
    }
}
