package dev.clockwise.internal.program;

import dev.clockwise.internal.data.Scalar;
import dev.clockwise.internal.data.StructLayout;
import dev.clockwise.internal.data.VectorLayout;
import java.util.List;

/** Compares a record with a kernel's struct. Names may differ and be nested otherwise, but a name that both have must be in one place. */
public final class StructCheck {
    private StructCheck() {}

    /** Throws {@link IllegalArgumentException} with the first difference. */
    public static void requireSame(Param param, StructLayout given) {
        if (param.bytes() != 0 && param.bytes() != given.bytes()) {
            throw new IllegalArgumentException("the kernel's struct has " + param.bytes() + " bytes and " + given
                    + " has " + given.bytes() + ". Keep the order of the fields, and mark vectors with @Lanes");
        }
        requireSamePlaces(param.fields(), given, 0);
        requireSameTypes(param.fields(), given);
    }

    private static void requireSamePlaces(List<Param.Field> fields, StructLayout given, int start) {
        for (Param.Field field : fields) {
            for (StructLayout.Field component : given.fields()) {
                int offset = start + component.offset();
                if (offset != field.offset() && component.component().getName().equals(field.name())) {
                    throw new IllegalArgumentException(field.name() + " is at byte " + field.offset()
                            + " of the kernel's struct, and " + given + "." + field.name() + " at byte " + offset
                            + ". Keep the order of the fields, and mark vectors with @Lanes");
                }
                if (offset == field.offset()
                        && component.element() instanceof StructLayout nested
                        && nested.bytes() * component.count() == field.bytes()) {
                    requireSamePlaces(field.fields(), nested, offset);
                }
            }
        }
    }

    private static void requireSameTypes(List<Param.Field> fields, StructLayout given) {
        for (Param.Field field : fields) {
            requireSameTypes(field.fields(), given);
            VectorLayout type = field.element();
            for (int at = 0;
                    type != null && at < field.bytes();
                    at += type.scalar().bytes()) {
                boolean isPadding =
                        at % type.bytes() >= type.lanes() * type.scalar().bytes();
                Scalar held = isPadding ? null : given.scalarAt(field.offset() + at);
                if (held != null && !fits(held, type.scalar(), field.bytes())) {
                    throw new IllegalArgumentException(field.name() + " is " + type + " in the kernel's struct, and "
                            + given + " has " + held + " there, at byte " + (field.offset() + at));
                }
            }
        }
    }

    /** Java has no signedness. One integer may hold several, as for a uchar4, and any may fill a run of bytes. */
    private static boolean fits(Scalar held, Scalar expected, int fieldBytes) {
        return held.carrier() == expected.carrier()
                || (!held.isFloatingPoint()
                        && !expected.isFloatingPoint()
                        && (held.bytes() == fieldBytes || (expected.bytes() == 1 && fieldBytes > 1)));
    }
}
