package dev.clockwise.tools.agent;

import dev.clockwise.profiling.internal.auto.ReportFile;
import java.nio.file.Path;
import java.time.Duration;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * What follows the jar in {@code -javaagent}: {@code FILE[,sampled][,every=SECONDS]}.
 *
 * @param file null to print the report
 * @param interval null to write it only at exit
 */
record Options(
        @Nullable Path file, boolean sampled, @Nullable Duration interval) {
    private static final String EVERY = "every=";

    static Options parse(String text) {
        boolean sampled = false;
        Duration interval = null;
        // A comma may also be part of the file's name.
        StringJoiner name = new StringJoiner(",");
        for (String part : text.split(",", -1)) {
            if (part.equals("sampled")) {
                sampled = true;
            } else if (part.startsWith(EVERY)) {
                interval = seconds(part.substring(EVERY.length()));
            } else {
                name.add(part);
            }
        }
        Path file = name.length() == 0
                ? null
                : ReportFile.of("The agent's option", name.toString()).toAbsolutePath();
        return new Options(file, sampled, interval);
    }

    private static Duration seconds(String text) {
        if (!text.matches("0*[1-9][0-9]{0,8}")) {
            throw new IllegalArgumentException(EVERY + " needs a whole number of seconds above 0, not '" + text + "'");
        }
        return Duration.ofSeconds(Long.parseLong(text));
    }
}
