package dev.clockwise.internal.util;

import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads a switch from the property {@code clockwise.NAME} or, failing that, the variable {@code CLOCKWISE_NAME}. */
public final class Settings {
    private Settings() {}

    public static Optional<String> get(String name) {
        return nonBlank(System.getProperty("clockwise." + name))
                .or(() -> nonBlank(System.getenv("CLOCKWISE_" + name.toUpperCase(Locale.ROOT))));
    }

    public static boolean isOn(String name) {
        return Boolean.parseBoolean(get(name).orElse(""));
    }

    private static Optional<String> nonBlank(@Nullable String value) {
        return value == null || value.isBlank() ? Optional.empty() : Optional.of(value.strip());
    }
}
