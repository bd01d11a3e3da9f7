package dev.clockwise.profiling.benchmark;

import dev.clockwise.Half;
import java.lang.reflect.Array;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.util.function.IntToDoubleFunction;

/** Reads the numbers of an output, whatever its type. A type is given by its name in OpenCL C, or is empty for a record's field. */
final class Elements {
    private Elements() {}

    static Object value(RecordComponent component, Object owner) {
        try {
            Method accessor = component.getAccessor();
            accessor.setAccessible(true);
            return accessor.invoke(owner);
        } catch (ReflectiveOperationException e) {
            throw new IllegalArgumentException("Cannot read " + component, e);
        }
    }

    static boolean areFloating(Object array, String type) {
        return array instanceof float[] || array instanceof double[] || type.startsWith("half");
    }

    /** A vector of three takes the room of four. */
    static boolean isPadding(String type, int index) {
        return index % 4 == 3 && type.endsWith("3");
    }

    static IntToDoubleFunction reader(Object array, String type) {
        if (array instanceof float[] floats) {
            return i -> floats[i];
        }
        if (array instanceof short[] shorts && type.startsWith("half")) {
            return i -> Half.toFloat(shorts[i]);
        }
        double wrap = array instanceof byte[]
                ? 0x1p8
                : array instanceof short[] ? 0x1p16 : array instanceof int[] ? 0x1p32 : 0x1p64;
        boolean unsigned = type.startsWith("u");
        return i -> {
            double value = Array.getDouble(array, i);
            return unsigned && value < 0 ? value + wrap : value;
        };
    }
}
