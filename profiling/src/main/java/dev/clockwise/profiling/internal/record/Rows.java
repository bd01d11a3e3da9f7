package dev.clockwise.profiling.internal.record;

import dev.clockwise.profiling.model.Profile;
import dev.clockwise.trace.CommandInfo;
import dev.clockwise.trace.QueueInfo;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/** Finds the row of a command, within the limit on names. */
final class Rows {
    private final Places places;
    private final long origin;
    private final @Nullable SplittableRandom sampling;
    // By name, kind and queue. A list, because a record's hashCode takes milliseconds to link, inside the first launch.
    private final Map<List<Object>, Row> rows = new LinkedHashMap<>();
    private @Nullable CommandInfo lastCommand;
    private @Nullable QueueInfo lastQueue;
    private Row.@Nullable Variant lastVariant;

    Rows(Places places, boolean sampled, long origin) {
        this.origin = origin;
        this.places = places;
        this.sampling = sampled ? new SplittableRandom() : null;
    }

    @SuppressWarnings("ReferenceEquality") // only a short cut, for the loop that launches one command
    Row.Variant of(CommandInfo command, QueueInfo queue) {
        if (lastVariant == null || lastCommand == null || queue != lastQueue || !isLike(command, lastCommand)) {
            Places.Track track = places.of(queue);
            boolean named =
                    rows.size() < Profile.MAX_NAMES || rows.containsKey(List.of(command.name(), command.kind(), track));
            String name = named ? command.name() : Profile.OTHER;
            lastVariant = rows.computeIfAbsent(
                            List.of(name, command.kind(), track),
                            key -> new Row(name, command.kind(), track, sampling, origin))
                    .variant(command);
            lastCommand = command;
            lastQueue = queue;
        }
        return lastVariant;
    }

    @SuppressWarnings("ReferenceEquality") // likewise
    private static boolean isLike(CommandInfo command, CommandInfo other) {
        return command.shape() == other.shape()
                && command.kind() == other.kind()
                && command.bytes() == other.bytes()
                && command.name().equals(other.name());
    }

    List<Row.Frozen> freeze() {
        return rows.values().stream().map(row -> row.new Frozen()).toList();
    }
}
