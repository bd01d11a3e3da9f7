package dev.clockwise.internal.data;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_SHORT_UNALIGNED;
import static java.lang.invoke.MethodType.methodType;

import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.invoke.VarHandle;
import java.lang.reflect.Constructor;
import java.lang.reflect.InaccessibleObjectException;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Composes one method handle each to check, read and write a record, so that nothing is boxed. */
final class StructHandles {
    private static final MethodType CHECKER = methodType(void.class, Object.class);
    private static final MethodType READER = methodType(Object.class, MemorySegment.class, int.class);
    private static final MethodType WRITER = methodType(void.class, MemorySegment.class, int.class, Object.class);
    private static final MethodHandles.Lookup LOOKUP = MethodHandles.lookup();
    /** Up to here, an array is too short for a bulk copy to pay for its views. */
    private static final int SHORT_ARRAY_LENGTH = 16;
    /** A method handle has room for 254 arguments, and a reader adds two to the constructor's. */
    private static final int MOST_COMPONENTS = 252;

    /** The way into and out of memory for one Java type. */
    private record Access(MethodHandle reader, MethodHandle writer) {}

    /** A component of a record, or a number of a short array. */
    private record Part(MethodHandle getter, Access access, int offset) {}

    private StructHandles() {}

    static StructCodec codecOf(Class<?> recordClass, List<StructLayout.Field> fields, int bytes) {
        requireFewEnough(recordClass, fields);
        try {
            String name = recordClass.getSimpleName();
            MethodHandle checker = MethodHandles.insertArguments(
                    LOOKUP.findStatic(
                            StructHandles.class, "requirePresent", CHECKER.insertParameterTypes(0, String.class)),
                    0,
                    name);
            List<Part> parts = new ArrayList<>();
            for (StructLayout.Field field : fields) {
                Method accessor = field.component().getAccessor();
                accessor.setAccessible(true);
                MethodHandle getter = LOOKUP.unreflect(accessor);
                parts.add(new Part(getter, accessTo(field), field.offset()));
                if (!accessor.getReturnType().isPrimitive()) {
                    MethodHandle own = MethodHandles.filterArguments(
                            checkerOf(field, name), 0, getter.asType(methodType(Object.class, Object.class)));
                    checker = MethodHandles.foldArguments(own, checker);
                }
            }
            Constructor<?> constructor = recordClass.getDeclaredConstructor(
                    fields.stream().map(field -> field.component().getType()).toArray(Class<?>[]::new));
            constructor.setAccessible(true);
            Access whole = combined(LOOKUP.unreflectConstructor(constructor), parts);
            return new StructCodec(recordClass.arrayType(), bytes, checker, whole.reader, whole.writer);
        } catch (ReflectiveOperationException | InaccessibleObjectException e) {
            throw new IllegalArgumentException(
                    "Cannot reach " + recordClass.getName() + "; open its package to the module dev.clockwise", e);
        }
    }

    private static void requireFewEnough(Class<?> recordClass, List<StructLayout.Field> fields) {
        int slots = 0;
        for (StructLayout.Field field : fields) {
            Class<?> type = field.component().getType();
            slots += type == long.class || type == double.class ? 2 : 1;
        }
        if (slots > MOST_COMPONENTS) {
            throw new IllegalArgumentException(
                    recordClass.getSimpleName() + " is over the limit of " + MOST_COMPONENTS
                            + " components, of which a long or double counts as two. Group some in an array or a nested record.");
        }
    }

    static void requirePresent(String name, @Nullable Object value) {
        if (value == null) {
            throw new IllegalArgumentException("a " + name + " is null");
        }
    }

    private static MethodHandle checkerOf(StructLayout.Field field, String owner) throws ReflectiveOperationException {
        if (!field.component().getType().isArray()) {
            return ((StructLayout) field.element()).codec().checker();
        }
        return LOOKUP.bind(
                        new ArrayField(field.element(), field.count()),
                        "check",
                        CHECKER.insertParameterTypes(0, String.class))
                .bindTo(owner + "." + field.component().getName());
    }

    private static Access combined(MethodHandle constructor, List<Part> parts) throws ReflectiveOperationException {
        MethodHandle sum = LOOKUP.findStatic(Integer.class, "sum", methodType(int.class, int.class, int.class));
        MethodHandle read = MethodHandles.dropArguments(constructor, parts.size(), READER.parameterList());
        MethodHandle write = MethodHandles.empty(WRITER);
        for (int i = parts.size() - 1; i >= 0; i--) {
            Part part = parts.get(i);
            Class<?> type = part.getter.type().returnType();
            MethodHandle shift = MethodHandles.insertArguments(sum, 0, part.offset);
            MethodHandle reader = part.access.reader.asType(READER.changeReturnType(type));
            MethodHandle writer = part.access.writer.asType(WRITER.changeParameterType(2, type));
            MethodHandle getter = part.getter.asType(methodType(type, Object.class));
            read = MethodHandles.foldArguments(read, i, MethodHandles.filterArguments(reader, 1, shift));
            write = MethodHandles.foldArguments(write, MethodHandles.filterArguments(writer, 1, shift, getter));
        }
        return new Access(read.asType(READER), write);
    }

    private static Access accessTo(StructLayout.Field field) throws ReflectiveOperationException {
        Class<?> type = field.component().getType();
        if (type.isPrimitive()) {
            return accessToNumber(type);
        }
        if (!type.isArray()) {
            StructCodec nested = ((StructLayout) field.element()).codec();
            return new Access(nested.reader(), nested.writer());
        }
        ArrayField array = new ArrayField(field.element(), field.count());
        if (field.element() instanceof VectorLayout vector && array.length() <= SHORT_ARRAY_LENGTH) {
            Access number = accessToNumber(type.componentType());
            List<Part> parts = new ArrayList<>();
            for (int i = 0; i < array.length(); i++) {
                MethodHandle getter = MethodHandles.insertArguments(MethodHandles.arrayElementGetter(type), 1, i);
                parts.add(new Part(getter, number, i * vector.scalar().bytes()));
            }
            return combined(MethodHandles.identity(type).asCollector(type, array.length()), parts);
        }
        return new Access(LOOKUP.bind(array, "read", READER), LOOKUP.bind(array, "write", WRITER));
    }

    private static Access accessToNumber(Class<?> type) {
        VarHandle number = Stream.of(
                        JAVA_BYTE,
                        JAVA_SHORT_UNALIGNED,
                        JAVA_INT_UNALIGNED,
                        JAVA_LONG_UNALIGNED,
                        JAVA_FLOAT_UNALIGNED,
                        JAVA_DOUBLE_UNALIGNED)
                .filter(layout -> layout.carrier() == type)
                .findAny()
                .orElseThrow()
                .varHandle();
        return new Access(
                number.toMethodHandle(VarHandle.AccessMode.GET), number.toMethodHandle(VarHandle.AccessMode.SET));
    }
}
