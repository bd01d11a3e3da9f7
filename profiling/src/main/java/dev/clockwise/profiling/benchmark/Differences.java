package dev.clockwise.profiling.benchmark;

import dev.clockwise.Type;
import java.lang.reflect.Array;
import java.lang.reflect.RecordComponent;
import java.util.Objects;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Compares outputs number by number. Two differ by more than the tolerance times the larger of the expected size and the output's
 * {@link Scale}, which allows for rounding where terms cancel. Integers are not rounded, and have a scale of 1.
 */
record Differences(Scale scale, double tolerance) {
    /** Describes the first difference between two arrays that each hold a whole output, or returns null. */
    static @Nullable String first(Type<?> type, Object expected, Object actual, double tolerance) {
        Scale scale = new Scale(type, tolerance == 0 ? Stream.empty() : Stream.of(expected));
        return new Differences(scale, tolerance).first("output", 0, type, expected, actual);
    }

    /** Compares arrays that hold the part of {@code name} from the index {@code start}. */
    @Nullable
    String first(String name, long start, Type<?> type, Object expected, Object actual) {
        return inArray(name, "", start, expected, actual, type.toString());
    }

    private @Nullable String inArray(
            String path, String field, long start, Object expected, Object actual, String type) {
        int length = Array.getLength(expected);
        if (expected instanceof Object[] records) {
            return IntStream.range(0, length)
                    .mapToObj(i -> inRecord(path + "[" + (start + i) + "]", field, records[i], ((Object[]) actual)[i]))
                    .filter(Objects::nonNull)
                    .findFirst()
                    .orElse(null);
        }
        IntToDoubleFunction wanted = Elements.reader(expected, type);
        IntToDoubleFunction got = Elements.reader(actual, type);
        double least = Elements.areFloating(expected, type) ? scale.of(field) : 1;
        for (int i = 0; i < length; i++) {
            boolean inexactLongs =
                    tolerance == 0 && expected instanceof long[] longs && longs[i] != ((long[]) actual)[i];
            if (!Elements.isPadding(type, i)
                    && (inexactLongs || differ(wanted.applyAsDouble(i), got.applyAsDouble(i), least))) {
                return path + "[" + (start + i) + "] is " + text(got.applyAsDouble(i)) + ", not "
                        + text(wanted.applyAsDouble(i));
            }
        }
        return null;
    }

    private @Nullable String inRecord(String path, String field, Object expected, Object actual) {
        for (RecordComponent component : expected.getClass().getRecordComponents()) {
            Object wanted = Elements.value(component, expected);
            Object got = Elements.value(component, actual);
            String step = "." + component.getName();
            String difference = switch (wanted) {
                case Number number ->
                    differ(field + step, number, (Number) got) ? path + step + " is " + got + ", not " + wanted : null;
                case Record _ -> inRecord(path + step, field + step, wanted, got);
                default -> inArray(path + step, field + step, 0, wanted, got, "");
            };
            if (difference != null) {
                return difference;
            }
        }
        return null;
    }

    private static String text(double value) {
        return value == (double) (long) value ? Long.toString((long) value) : Double.toString(value);
    }

    private boolean differ(String field, Number expected, Number actual) {
        if (expected instanceof Float || expected instanceof Double) {
            return differ(expected.doubleValue(), actual.doubleValue(), scale.of(field));
        }
        return tolerance == 0
                ? expected.longValue() != actual.longValue()
                : differ(expected.doubleValue(), actual.doubleValue(), 1);
    }

    private boolean differ(double expected, double actual, double least) {
        return Double.compare(expected, actual) != 0
                && !(Double.isFinite(expected)
                        && Math.abs(expected - actual) <= tolerance * Math.max(least, Math.abs(expected)));
    }
}
