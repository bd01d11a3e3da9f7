package dev.clockwise.profiling.model;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.stream.Stream;

/** Joins two lists, adding up the rows that have the same key. */
final class Merging {
    private Merging() {}

    static <T> List<T> byKey(List<T> first, List<T> second, Function<T, ?> key, BinaryOperator<T> plus) {
        Map<Object, T> rows = new LinkedHashMap<>();
        Stream.concat(first.stream(), second.stream()).forEach(row -> rows.merge(key.apply(row), row, plus));
        return List.copyOf(rows.values());
    }
}
