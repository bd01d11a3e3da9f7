package dev.clockwise.trace;

import java.time.Duration;
import java.util.Locale;

/** Prints times and sizes to three digits, the same in every locale. */
public final class Units {
    private static final String[] TIME = {"ns", "µs", "ms", "s"};
    private static final String[] SIZE = {"B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};

    private Units() {}

    /** Returns a text such as {@code 17.6 µs}. */
    public static String time(Duration duration) {
        return nanos(duration.getSeconds() * 1e9 + duration.getNano());
    }

    /** Returns a text such as {@code 17.6 µs}. */
    public static String nanos(double nanos) {
        return scaled(nanos, 1000, TIME);
    }

    /** Returns a text such as {@code 64.0 MiB}. */
    public static String bytes(long bytes) {
        return scaled((double) bytes, 1024, SIZE);
    }

    private static String scaled(double amount, int step, String[] units) {
        double value = amount;
        int unit = 0;
        while (Math.abs(value) >= step - 0.5 && unit < units.length - 1) {
            value /= step;
            unit++;
        }
        double size = Math.abs(value);
        String format = unit == 0 || size >= 99.95 ? "%.0f %s" : size >= 9.995 ? "%.1f %s" : "%.2f %s";
        return String.format(Locale.ROOT, format, value, units[unit]);
    }
}
