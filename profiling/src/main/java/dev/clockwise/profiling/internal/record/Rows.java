package dev.clockwise.profiling.internal.record;

import dev.clockwise.profiling.model.CommandStats;
import dev.clockwise.profiling.model.Profile;
import dev.clockwise.trace.CommandInfo;
import dev.clockwise.trace.CommandKind;
import dev.clockwise.trace.QueueInfo;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/** Finds the row of a command, within the limit on names. */
final class Rows {
    private final Places places;
    private final @Nullable SplittableRandom sampling;
    private final Map<Key, Row> rows = new LinkedHashMap<>();
    private @Nullable CommandInfo lastCommand;
    private @Nullable QueueInfo lastQueue;
    private Row.@Nullable Variant lastVariant;

    private record Key(String name, CommandKind kind, Places.Track queue) {}

    Rows(Places places, boolean sampled) {
        this.places = places;
        this.sampling = sampled ? new SplittableRandom() : null;
    }

    @SuppressWarnings("ReferenceEquality") // only a short cut, for the loop that launches one command
    Row.Variant of(CommandInfo command, QueueInfo queue) {
        if (lastVariant == null || command != lastCommand || queue != lastQueue) {
            Key key = new Key(command.name(), command.kind(), places.of(queue));
            if (rows.size() >= Profile.MAX_NAMES && !rows.containsKey(key)) {
                key = new Key(Profile.OTHER, key.kind, key.queue);
            }
            lastVariant = rows.computeIfAbsent(key, k -> new Row(k.name, k.kind, k.queue, sampling))
                    .variant(command);
            lastCommand = command;
            lastQueue = queue;
        }
        return lastVariant;
    }

    List<CommandStats> stats(Totals totals) {
        return rows.values().stream()
                .map(row -> row.stats(totals))
                .sorted(Comparator.comparingLong(CommandStats::totalNanos).reversed())
                .toList();
    }
}
