package dev.clockwise.profiling.internal.export;

import dev.clockwise.profiling.model.CommandStats;
import dev.clockwise.profiling.model.Timeline;
import dev.clockwise.trace.CommandKind;
import java.util.Locale;

/**
 * What a row of a table and its slices of the timeline have in common.
 *
 * @param queue empty, like the device, for what ran on the host
 */
public record Subject(String name, String kind, String queue, String device) {
    static final String REGION = "region";

    static Subject of(CommandStats row) {
        return new Subject(row.name(), word(row.kind()), row.queue(), row.device());
    }

    static Subject of(Timeline.Run run) {
        return new Subject(run.name(), word(run.kind()), run.queue(), run.device());
    }

    static Subject onHost(String name, String activity) {
        return new Subject(name, activity, "", "");
    }

    private static String word(CommandKind kind) {
        return kind.name().toLowerCase(Locale.ROOT);
    }
}
