package dev.clockwise;

import dev.clockwise.internal.data.Numbers;
import dev.clockwise.internal.data.Scalar;
import dev.clockwise.internal.data.StructLayout;
import dev.clockwise.internal.data.VectorLayout;
import dev.clockwise.internal.driver.DeviceSpec;
import dev.clockwise.internal.launch.Value;
import dev.clockwise.internal.program.Param;
import dev.clockwise.internal.program.StructCheck;
import dev.clockwise.trace.Units;
import java.lang.invoke.MethodType;
import java.lang.reflect.Array;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Checks Java values against a kernel's parameters, since a driver accepts most wrong ones and crashes on the rest. */
final class Arguments {
    private static final Pattern IMAGE_TYPE = Pattern.compile("image[123]d(_array|_buffer)?_t");

    private final Context context;
    private final String kernel;
    // By parameter, so that a loop of launches compares a record once.
    private final Map<String, StructLayout> lastFitting = new ConcurrentHashMap<>();

    Arguments(Context context, String kernel) {
        this.context = context;
        this.kernel = kernel;
    }

    Value convert(Param param, @Nullable Object given) {
        try {
            if (given == null) {
                throw new IllegalArgumentException(
                        param.kind() == Param.Kind.LOCAL
                                ? "pass Argument.local(type, length)"
                                : param.isPointer() ? "for a null pointer pass Argument.NULL_BUFFER" : "pass a value");
            }
            return switch (param.kind()) {
                case VALUE -> value(param, given);
                case GLOBAL, CONSTANT -> pointer(param, given);
                case LOCAL -> local(param, given);
                case SAMPLER -> sampler(given);
                case READ_IMAGE, WRITE_IMAGE, READ_WRITE_IMAGE -> image(param, given);
            };
        } catch (IllegalArgumentException e) {
            String resolved = param.element() == null
                            || param.type().startsWith(param.element().toString())
                    ? ""
                    : " (" + param.element() + ")";
            throw new IllegalArgumentException(
                    "Kernel " + kernel + " expects " + param + resolved + " but was given " + describe(given) + ": "
                            + e.getMessage(),
                    e);
        }
    }

    static String describe(@Nullable Object given) {
        if (given == null || given instanceof Region || given instanceof Argument || given instanceof HostBuffer) {
            return String.valueOf(given);
        }
        String type =
                MethodType.methodType(given.getClass()).unwrap().returnType().getSimpleName();
        return given.getClass().isArray()
                ? type.replace("[]", "[" + Array.getLength(given) + "]")
                : given instanceof Number ? type + " " + given : "a " + type;
    }

    private Value value(Param param, Object given) {
        VectorLayout element = param.element();
        if (element != null && element.lanes() == 1 && given instanceof Number) {
            return new Value.Bits(Numbers.bits(given, element.scalar()), element.scalar());
        }
        if (given instanceof Sampler && param.bytes() == 0) {
            return sampler(given);
        }
        Value.Bytes value = given instanceof Argument argument && argument.value instanceof Value.Bytes raw
                ? raw
                : new Value.Bytes(ByteBuffer.wrap(encode(param, given)));
        int size = value.bytes().capacity();
        if (size == 0 || (param.bytes() != 0 && size != param.bytes())) {
            throw new IllegalArgumentException(
                    "that has " + size + " bytes, and the kernel's type has " + param.bytes());
        }
        return value;
    }

    private byte[] encode(Param param, Object given) {
        VectorLayout element = param.element();
        if (element != null) {
            if (element.lanes() == 1 && given.getClass().isArray()) {
                throw new IllegalArgumentException("pass one number");
            }
            return element.encode(given);
        }
        if (given instanceof Record && !(given instanceof Sampler)) {
            StructLayout layout = Structs.layoutOf(given.getClass());
            requireSameLayout(param, layout);
            return layout.encode(given);
        }
        // Nothing is known of a type that the compiler would not describe, so a number goes as what it is in Java.
        Class<?> type = given.getClass();
        Scalar scalar = Scalar.carriedBy(
                type.isArray()
                        ? type.componentType()
                        : MethodType.methodType(type).unwrap().returnType());
        if (scalar == null || param.bytes() != 0) {
            throw new IllegalArgumentException("pass a record with the struct's fields, or Argument.bytes");
        }
        return new VectorLayout(scalar, type.isArray() ? Array.getLength(given) : 1).encode(given);
    }

    private Value pointer(Param param, Object given) {
        if (given instanceof Buffer<?> buffer) {
            requireElements(param, buffer.type);
            if (param.kind() == Param.Kind.CONSTANT) {
                requireFitsConstantMemory(buffer);
            }
            return usable(buffer);
        }
        if (given instanceof Argument argument && argument.value instanceof Value.Pointer) {
            return argument.value;
        }
        throw new IllegalArgumentException(
                given instanceof Region && !(given instanceof Image)
                        ? "a kernel takes a slice(), not a range or region"
                        : given.getClass().isArray() ? "upload it with Context.buffer and pass that" : "pass a Buffer");
    }

    private void requireFitsConstantMemory(Buffer<?> buffer) {
        for (DeviceSpec device : context.nativeContext.devices()) {
            if (buffer.bytes() > device.constantMemoryBytes()) {
                throw new IllegalArgumentException(
                        device.info().name() + " has only " + Units.bytes(device.constantMemoryBytes())
                                + " of constant memory; declare the parameter global const");
            }
        }
    }

    private Value local(Param param, Object given) {
        if (!(given instanceof Argument argument && argument.value instanceof Value.Local)) {
            throw new IllegalArgumentException("pass Argument.local(type, length)");
        }
        if (argument.localType != null) {
            requireElements(param, argument.localType);
        }
        return argument.value;
    }

    /** Signedness is not compared, since Java has none, and a vector's lanes may be seen as scalars. */
    private void requireElements(Param param, Type<?> type) {
        VectorLayout expected = param.element();
        boolean fits;
        if (type.layout instanceof VectorLayout given) {
            // Numbers serve a struct that is packed by hand, or a type such as atomic_int.
            fits = expected == null
                    ? param.bytes() % given.scalar().bytes() == 0
                    : expected.scalar().carrier() == given.scalar().carrier()
                            && (expected.slots() == given.slots() || expected.lanes() == 1 || given.lanes() == 1);
        } else {
            fits = expected == null;
            if (fits) {
                requireSameLayout(param, (StructLayout) type.layout);
            }
        }
        if (!fits) {
            throw new IllegalArgumentException("its elements are " + type + ", not "
                    + (expected == null ? "parts of the kernel's struct" : expected)
                    + (param.kind() == Param.Kind.LOCAL ? "" : ". To reinterpret a buffer on purpose, use as(type)"));
        }
    }

    private void requireSameLayout(Param param, StructLayout given) {
        if (!given.equals(lastFitting.get(param.name()))) {
            StructCheck.requireSame(param, given);
            lastFitting.put(param.name(), given);
        }
    }

    private Value sampler(Object given) {
        if (!(given instanceof Sampler sampler)) {
            throw new IllegalArgumentException("pass a Sampler");
        }
        return new Value.Sampling(context.sampler(sampler), sampler);
    }

    private Value image(Param param, Object given) {
        if (!(given instanceof Image<?> image)) {
            throw new IllegalArgumentException("pass an Image");
        }
        Matcher declared = IMAGE_TYPE.matcher(param.type());
        if (declared.find() && !declared.group().equals(image.shape().kernelType())) {
            throw new IllegalArgumentException("that is an " + image.shape().kernelType());
        }
        Access needed = param.kind() == Param.Kind.READ_IMAGE
                ? Access.READ_ONLY
                : param.kind() == Param.Kind.WRITE_IMAGE ? Access.WRITE_ONLY : Access.READ_WRITE;
        if (image.access() != Access.READ_WRITE && image.access() != needed) {
            throw new IllegalArgumentException("that was made " + image.access());
        }
        return usable(image);
    }

    private Value usable(Region<?> whole) {
        whole.memory.requireOwner(context.nativeContext);
        whole.memory.requireOpen();
        return whole.argument;
    }
}
