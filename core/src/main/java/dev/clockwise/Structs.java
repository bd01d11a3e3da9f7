package dev.clockwise;

import dev.clockwise.internal.data.Layout;
import dev.clockwise.internal.data.Scalar;
import dev.clockwise.internal.data.StructLayout;
import dev.clockwise.internal.data.VectorLayout;
import java.lang.reflect.RecordComponent;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/** Reads a record's components as the fields of a struct. */
final class Structs {
    private static final ClassValue<StructLayout> LAYOUTS = new ClassValue<>() {
        @Override
        protected StructLayout computeValue(Class<?> type) {
            return read(type, List.of());
        }
    };

    private Structs() {}

    static StructLayout layoutOf(Class<?> recordClass) {
        return LAYOUTS.get(recordClass);
    }

    private static StructLayout read(Class<?> type, List<Class<?>> enclosing) {
        if (!type.isRecord() || type.getRecordComponents().length == 0 || enclosing.contains(type)) {
            throw new IllegalArgumentException(type.getSimpleName()
                    + " is no struct: that takes a record that has components and does not contain itself");
        }
        List<Class<?>> path =
                Stream.<Class<?>>concat(enclosing.stream(), Stream.of(type)).toList();
        return new StructLayout(
                type,
                Arrays.stream(type.getRecordComponents())
                        .map(component -> member(component, path))
                        .toList());
    }

    private static StructLayout.Member member(RecordComponent component, List<Class<?>> path) {
        Class<?> type = component.getType();
        Lanes lanes = component.getAnnotation(Lanes.class);
        Length length = component.getAnnotation(Length.class);
        if (type.isArray() == (lanes == null && length == null)) {
            throw refusal(
                    component,
                    type.isArray()
                            ? "add @Lanes(n) for a vector or @Length(n) for a C array"
                            : "@Lanes and @Length are for arrays");
        }
        if (length != null && length.value() < 1) {
            throw refusal(component, "@Length must be at least 1");
        }
        Class<?> base = type.isArray() ? type.componentType() : type;
        Scalar scalar = Scalar.carriedBy(base);
        if (lanes != null
                && (scalar == null || lanes.value() == 1 || !VectorLayout.LANE_COUNTS.contains(lanes.value()))) {
            throw refusal(component, "a vector has 2, 3, 4, 8 or 16 lanes of a primitive number");
        }
        if (scalar == null && !base.isRecord()) {
            throw refusal(component, "use byte, short, int, long, float, double or a record");
        }
        Layout element =
                scalar == null ? read(base, path) : new VectorLayout(scalar, lanes == null ? 1 : lanes.value());
        return new StructLayout.Member(component, element, length == null ? 1 : length.value());
    }

    private static IllegalArgumentException refusal(RecordComponent component, String rule) {
        return new IllegalArgumentException(component.getDeclaringRecord().getSimpleName() + "." + component.getName()
                + " (" + component.getType().getSimpleName() + ") cannot be a field of a struct: " + rule);
    }
}
