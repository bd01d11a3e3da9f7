package dev.clockwise.tools.agent;

import dev.clockwise.profiling.internal.auto.ReportFile;
import java.nio.file.Path;
import java.time.Duration;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What follows the jar in {@code -javaagent}: {@code FILE[,every=SECONDS]}.
 *
 * @param file null to print the report
 * @param interval null to write it only at exit
 */
record Options(@Nullable Path file, @Nullable Duration interval) {
    private static final Pattern EVERY = Pattern.compile("(?s)(?:(.*),)?every=([^,]*)");

    static Options parse(String text) {
        Matcher every = EVERY.matcher(text);
        if (!every.matches()) {
            return new Options(file(text), null);
        }
        if (!every.group(2).matches("0*[1-9][0-9]{0,8}")) {
            throw new IllegalArgumentException(
                    "every= needs a whole number of seconds above 0, not '" + every.group(2) + "'");
        }
        return new Options(file(every.group(1)), Duration.ofSeconds(Long.parseLong(every.group(2))));
    }

    private static @Nullable Path file(@Nullable String name) {
        return name == null || name.isBlank()
                ? null
                : ReportFile.of("The agent's option", name).toAbsolutePath();
    }
}
