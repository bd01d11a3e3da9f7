package dev.clockwise.tools.cli;

import java.time.Duration;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Reads a time such as {@code 500ms}, {@code 2.5s} or {@code 3m}. A bare number is seconds. */
final class DurationConverter implements ITypeConverter<Duration> {
    private static final Pattern TIME = Pattern.compile("(\\d{1,7}(?:\\.\\d+)?)(ms|s|m|)");

    @Override
    public Duration convert(String text) {
        Matcher time = TIME.matcher(text);
        if (!time.matches() || Double.parseDouble(time.group(1)) == 0) {
            throw new TypeConversionException("'" + text + "' is not a positive time, such as 500ms, 10s or 2m");
        }
        double unitNanos = switch (time.group(2)) {
            case "ms" -> 1e6;
            case "m" -> 60e9;
            default -> 1e9;
        };
        return Duration.ofNanos(Math.round(Double.parseDouble(time.group(1)) * unitNanos));
    }
}
