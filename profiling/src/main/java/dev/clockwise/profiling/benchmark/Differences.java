package dev.clockwise.profiling.benchmark;

import dev.clockwise.Half;
import dev.clockwise.Type;
import java.lang.reflect.Array;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.util.Objects;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Compares outputs number by number. Two differ by more than a tolerance times the larger of 1 and the expected size. */
final class Differences {
    private Differences() {}

    /** Describes the first difference between two arrays of a type, or returns null. */
    static @Nullable String first(Type<?> type, Object expected, Object actual, double tolerance) {
        return first("output", 0, type, expected, actual, tolerance);
    }

    /** Compares arrays that hold the part of {@code name} from the index {@code start}. */
    static @Nullable String first(
            String name, long start, Type<?> type, Object expected, Object actual, double tolerance) {
        return inArray(name, start, expected, actual, type.toString(), tolerance);
    }

    private static @Nullable String inArray(
            String path, long start, Object expected, Object actual, String type, double tolerance) {
        int length = Array.getLength(expected);
        if (expected instanceof Object[] records) {
            return IntStream.range(0, length)
                    .mapToObj(i ->
                            inRecord(path + "[" + (start + i) + "]", records[i], ((Object[]) actual)[i], tolerance))
                    .filter(Objects::nonNull)
                    .findFirst()
                    .orElse(null);
        }
        IntToDoubleFunction wanted = reader(expected, type);
        IntToDoubleFunction got = reader(actual, type);
        boolean padded = type.endsWith("3");
        for (int i = 0; i < length; i++) {
            boolean inexactLongs =
                    tolerance == 0 && expected instanceof long[] longs && longs[i] != ((long[]) actual)[i];
            if (!(padded && i % 4 == 3)
                    && (inexactLongs || differ(wanted.applyAsDouble(i), got.applyAsDouble(i), tolerance))) {
                return path + "[" + (start + i) + "] is " + text(got.applyAsDouble(i)) + ", not "
                        + text(wanted.applyAsDouble(i));
            }
        }
        return null;
    }

    private static @Nullable String inRecord(String path, Object expected, Object actual, double tolerance) {
        for (RecordComponent component : expected.getClass().getRecordComponents()) {
            Object wanted = value(component, expected);
            Object got = value(component, actual);
            String field = path + "." + component.getName();
            String difference;
            if (wanted instanceof Number number) {
                difference = differ(number.doubleValue(), ((Number) got).doubleValue(), tolerance)
                        ? field + " is " + got + ", not " + wanted
                        : null;
            } else {
                difference = wanted instanceof Record
                        ? inRecord(field, wanted, got, tolerance)
                        : inArray(field, 0, wanted, got, "", tolerance);
            }
            if (difference != null) {
                return difference;
            }
        }
        return null;
    }

    private static String text(double value) {
        return value == (double) (long) value ? Long.toString((long) value) : Double.toString(value);
    }

    private static Object value(RecordComponent component, Object owner) {
        try {
            Method accessor = component.getAccessor();
            accessor.setAccessible(true);
            return accessor.invoke(owner);
        } catch (ReflectiveOperationException e) {
            throw new IllegalArgumentException("Cannot read " + component, e);
        }
    }

    private static IntToDoubleFunction reader(Object array, String type) {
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

    private static boolean differ(double expected, double actual, double tolerance) {
        return Double.compare(expected, actual) != 0
                && !(Double.isFinite(expected)
                        && Math.abs(expected - actual) <= tolerance * Math.max(1, Math.abs(expected)));
    }
}
