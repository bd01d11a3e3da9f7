package dev.clockwise.profiling.internal.record;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The commands of one queue or one device in the window. */
final class Group {
    final String name;
    final List<Execution> commands = new ArrayList<>();

    private @Nullable Intervals running;
    private @Nullable Intervals certain;

    Group(String name) {
        this.name = name;
    }

    Intervals running() {
        if (running == null) {
            running = Intervals.running(commands);
        }
        return running;
    }

    /** Returns the times at which they ran whatever the clock's error. */
    Intervals certain() {
        if (certain == null) {
            certain = new Intervals(
                    commands, command -> command.start() + command.error(), command -> command.end() - command.error());
        }
        return certain;
    }

    static <K> Map<K, Group> by(List<Execution> commands, Function<Execution, K> key, Function<K, String> name) {
        Map<K, Group> groups = new LinkedHashMap<>();
        K lastKey = null;
        Group last = null;
        for (Execution command : commands) {
            K own = key.apply(command);
            if (last == null || !own.equals(lastKey)) {
                lastKey = own;
                last = groups.computeIfAbsent(own, k -> new Group(name.apply(k)));
            }
            last.commands.add(command);
        }
        return groups;
    }
}
