package dev.clockwise.internal.data;

import static java.lang.invoke.MethodType.methodType;

import dev.clockwise.internal.util.Failures;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.invoke.VarHandle;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Moves records in and out of native memory through one composed method handle each way, so that nothing is boxed. */
final class StructCodec {
    private static final MethodType READER = methodType(Object.class, ByteBuffer.class, int.class);
    private static final MethodType WRITER = methodType(void.class, ByteBuffer.class, int.class, Object.class);
    private static final MethodHandles.Lookup LOOKUP = MethodHandles.lookup();

    private final String name;
    private final MethodHandle reader;
    private final MethodHandle writer;
    private final List<Consumer<Object>> fieldChecks = new ArrayList<>();

    StructCodec(Class<?> recordClass, List<StructLayout.Field> fields) {
        this.name = recordClass.getSimpleName();
        try {
            Class<?>[] types = fields.stream().map(f -> f.component().getType()).toArray(Class<?>[]::new);
            Constructor<?> constructor = recordClass.getDeclaredConstructor(types);
            constructor.setAccessible(true);
            MethodHandle read = MethodHandles.dropArguments(
                    LOOKUP.unreflectConstructor(constructor), types.length, READER.parameterList());
            MethodHandle write = MethodHandles.empty(WRITER);
            for (int i = fields.size() - 1; i >= 0; i--) {
                StructLayout.Field field = fields.get(i);
                MethodHandle getter = getter(field.component());
                read = MethodHandles.foldArguments(read, i, atOffset(reader(field), field));
                MethodHandle put = MethodHandles.filterArguments(atOffset(writer(field), field), 2, getter);
                write = MethodHandles.foldArguments(write, put);
                if (!types[i].isPrimitive()) {
                    addCheck(field, getter.asType(methodType(Object.class, Object.class)));
                }
            }
            this.reader = read.asType(READER);
            this.writer = write;
        } catch (ReflectiveOperationException | java.lang.reflect.InaccessibleObjectException e) {
            throw new IllegalArgumentException(
                    "Cannot reach " + recordClass.getName() + "; open its package to the module dev.clockwise", e);
        }
    }

    /** Throws for a record that {@link #write} could not write whole. */
    void check(@Nullable Object value) {
        if (value == null) {
            throw new IllegalArgumentException("a " + name + " is null");
        }
        for (int i = 0; i < fieldChecks.size(); i++) {
            fieldChecks.get(i).accept(value);
        }
    }

    Object read(ByteBuffer memory, int at) {
        try {
            return (Object) reader.invokeExact(memory, at);
        } catch (Throwable e) {
            throw Failures.unchecked(e);
        }
    }

    void write(ByteBuffer memory, int at, Object value) {
        try {
            writer.invokeExact(memory, at, value);
        } catch (Throwable e) {
            throw Failures.unchecked(e);
        }
    }

    private void addCheck(StructLayout.Field field, MethodHandle getter) {
        String fieldName = name + "." + field.component().getName();
        Consumer<@Nullable Object> check;
        if (field.component().getType().isArray()) {
            ArrayField array = new ArrayField(field.element(), field.count());
            check = value -> array.check(fieldName, value);
        } else {
            check = ((StructLayout) field.element()).codec()::check;
        }
        fieldChecks.add(owner -> {
            try {
                check.accept((Object) getter.invokeExact(owner));
            } catch (Throwable e) {
                throw Failures.unchecked(e);
            }
        });
    }

    private static MethodHandle getter(RecordComponent component) throws IllegalAccessException {
        Method accessor = component.getAccessor();
        accessor.setAccessible(true);
        return LOOKUP.unreflect(accessor).asType(methodType(component.getType(), Object.class));
    }

    private static MethodHandle atOffset(MethodHandle access, StructLayout.Field field)
            throws ReflectiveOperationException {
        MethodHandle sum = LOOKUP.findStatic(Integer.class, "sum", methodType(int.class, int.class, int.class));
        return MethodHandles.filterArguments(access, 1, MethodHandles.insertArguments(sum, 0, field.offset()));
    }

    private static MethodHandle reader(StructLayout.Field field) throws ReflectiveOperationException {
        Class<?> type = field.component().getType();
        MethodType exact = READER.changeReturnType(type);
        if (type.isPrimitive()) {
            return type == byte.class
                    ? LOOKUP.findVirtual(ByteBuffer.class, "get", methodType(type, int.class))
                    : view(type).toMethodHandle(VarHandle.AccessMode.GET);
        }
        return type.isArray()
                ? LOOKUP.bind(new ArrayField(field.element(), field.count()), "read", READER)
                        .asType(exact)
                : ((StructLayout) field.element()).codec().reader.asType(exact);
    }

    private static MethodHandle writer(StructLayout.Field field) throws ReflectiveOperationException {
        Class<?> type = field.component().getType();
        MethodType exact = WRITER.changeParameterType(2, type);
        if (type.isPrimitive()) {
            return type == byte.class
                    ? LOOKUP.findVirtual(ByteBuffer.class, "put", methodType(ByteBuffer.class, int.class, type))
                            .asType(exact)
                    : view(type).toMethodHandle(VarHandle.AccessMode.SET);
        }
        return type.isArray()
                ? LOOKUP.bind(new ArrayField(field.element(), field.count()), "write", WRITER)
                        .asType(exact)
                : ((StructLayout) field.element()).codec().writer.asType(exact);
    }

    /** Unlike the buffer's own methods, this needs no virtual call to tell heap from direct memory. */
    private static VarHandle view(Class<?> primitive) {
        return MethodHandles.byteBufferViewVarHandle(primitive.arrayType(), ByteOrder.nativeOrder());
    }
}
