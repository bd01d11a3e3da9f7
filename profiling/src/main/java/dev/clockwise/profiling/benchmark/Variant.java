package dev.clockwise.profiling.benchmark;

import dev.clockwise.Command;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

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

    /** Numbers the variants that share a name by their places in the list, from 1. */
    static List<Variant> toldApart(List<Variant> variants) {
        List<String> names = variants.stream().map(Variant::name).toList();
        return IntStream.range(0, names.size())
                .mapToObj(i -> new Variant(
                        names.get(i) + (Collections.frequency(names, names.get(i)) > 1 ? " #" + (i + 1) : ""),
                        variants.get(i).commands))
                .toList();
    }

    static Variant of(Command... commands) {
        return of(Arrays.stream(commands).map(Command::name).collect(Collectors.joining(" + ")), commands);
    }
}
