package dev.clockwise.profiling.benchmark;

import dev.clockwise.Command;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;

/** A named sequence of commands that is timed as one: the sum of their executions. */
public record Variant(String name, List<Command> commands) {
    public Variant {
        commands = List.copyOf(commands);
        if (commands.isEmpty()) {
            throw new IllegalArgumentException("The variant " + name + " has no command");
        }
    }

    /** Returns a variant with a name of its own. */
    public static Variant of(String name, Command... commands) {
        return new Variant(name, List.of(commands));
    }

    static Variant of(Command... commands) {
        return of(Arrays.stream(commands).map(Command::name).collect(Collectors.joining(" + ")), commands);
    }
}
