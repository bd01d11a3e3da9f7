package dev.clockwise.profiling.benchmark;

import dev.clockwise.Type;
import java.lang.reflect.Array;
import java.lang.reflect.RecordComponent;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.function.IntToDoubleFunction;
import java.util.stream.Stream;

/**
 * The typical size of an output's floating-point numbers, for each field of a record apart: the median of those that are finite and
 * not zero, rounded down to a power of two. A maximum or a mean would let one large value excuse errors in all the others.
 */
final class Scale {
    private static final int LEAST_EXPONENT = Double.MIN_EXPONENT - 1;

    /** Counting exponents takes the same memory for an output of any size. */
    private final Map<String, long[]> exponents = new HashMap<>();

    private final Map<String, Double> medians = new HashMap<>();

    /** Takes the arrays that together hold an output. */
    Scale(Type<?> type, Stream<?> pieces) {
        pieces.forEach(piece -> add("", piece, type.toString()));
        exponents.forEach((field, counts) -> medians.put(field, median(counts)));
    }

    /** Returns the scale of a field such as {@code .position.x}, or of plain elements for an empty name. It is 0 if all are zero. */
    double of(String field) {
        return medians.getOrDefault(field, 0.0);
    }

    private void add(String field, Object value, String type) {
        switch (value) {
            case Object[] records -> Arrays.stream(records).forEach(one -> add(field, one, ""));
            case Record fields -> {
                for (RecordComponent component : fields.getClass().getRecordComponents()) {
                    add(field + "." + component.getName(), Elements.value(component, fields), "");
                }
            }
            case Number number -> count(countsOf(field), number.doubleValue());
            default -> addNumbers(countsOf(field), value, type);
        }
    }

    private static void addNumbers(long[] counts, Object array, String type) {
        if (Elements.areFloating(array, type)) {
            IntToDoubleFunction numbers = Elements.reader(array, type);
            for (int i = 0, length = Array.getLength(array); i < length; i++) {
                if (!Elements.isPadding(type, i)) {
                    count(counts, numbers.applyAsDouble(i));
                }
            }
        }
    }

    private long[] countsOf(String field) {
        return exponents.computeIfAbsent(field, _ -> new long[Double.MAX_EXPONENT - LEAST_EXPONENT + 1]);
    }

    private static void count(long[] counts, double value) {
        if (value != 0 && Double.isFinite(value)) {
            counts[Math.getExponent(value) - LEAST_EXPONENT]++;
        }
    }

    private static double median(long[] counts) {
        long rank = Math.ceilDiv(Arrays.stream(counts).sum(), 2);
        for (int i = 0; rank > 0; i++) {
            rank -= counts[i];
            if (rank <= 0) {
                return Math.scalb(1.0, i + LEAST_EXPONENT);
            }
        }
        return 0;
    }
}
