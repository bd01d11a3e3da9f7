package dev.clockwise.tools.cli;

import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** One to three positive sizes, written as {@code 1024x768}. */
record Sizes(List<Long> values) {
    /** Leaves the groups to the kernel or the driver. */
    static final Sizes AUTO = new Sizes(List.of());

    private static final long MOST = 1L << 40;

    static Sizes of(Long... values) {
        return new Sizes(List.of(values));
    }

    static Sizes parse(String text) {
        if (!text.matches("[1-9]\\d{0,11}([x,][1-9]\\d{0,11}){0,2}")) {
            throw new TypeConversionException(
                    "'" + text + "' is not one to three positive sizes, such as 4096 or 1024x768");
        }
        List<Long> values =
                Pattern.compile("[x,]").splitAsStream(text).map(Long::valueOf).toList();
        if (values.stream().mapToDouble(Long::doubleValue).reduce(1, (a, b) -> a * b) > MOST) {
            throw new TypeConversionException("'" + text + "' is too large for any device");
        }
        return new Sizes(values);
    }

    int dimensions() {
        return values.size();
    }

    /** Returns the size in a dimension, which is 1 in those that it lacks. */
    long get(int dimension) {
        return dimension < values.size() ? values.get(dimension) : 1;
    }

    long volume() {
        return get(0) * get(1) * get(2);
    }

    @Override
    public String toString() {
        return values.isEmpty() ? "auto" : values.stream().map(String::valueOf).collect(Collectors.joining("x"));
    }

    static final class OrAuto implements ITypeConverter<Sizes> {
        @Override
        public Sizes convert(String text) {
            return text.equals("auto") ? AUTO : parse(text);
        }
    }
}
