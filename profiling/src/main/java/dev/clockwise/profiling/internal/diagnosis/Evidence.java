package dev.clockwise.profiling.internal.diagnosis;

import dev.clockwise.profiling.model.CommandStats;
import dev.clockwise.profiling.model.Finding;
import dev.clockwise.profiling.model.Profile;
import dev.clockwise.profiling.model.Spent;
import dev.clockwise.profiling.model.ThreadAccount;
import dev.clockwise.trace.CommandKind;
import dev.clockwise.trace.Units;
import java.time.Duration;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The sums and wording that several rules share. */
final class Evidence {
    private Evidence() {}

    static Stream<CommandStats> kernels(Profile profile) {
        return profile.commands().stream().filter(row -> row.kind() == CommandKind.KERNEL);
    }

    static Stream<CommandStats> hostTransfers(Profile profile) {
        return profile.commands().stream()
                .filter(row -> EnumSet.of(CommandKind.READ, CommandKind.WRITE, CommandKind.MAP, CommandKind.UNMAP)
                        .contains(row.kind()));
    }

    static long sum(Stream<CommandStats> rows, ToLongFunction<CommandStats> value) {
        return rows.mapToLong(value).sum();
    }

    /** Returns the three rows with the most of something, as a text such as {@code blur 3.10 ms, sharpen 1.20 ms}. */
    static <T> String leaders(Stream<T> rows, Function<T, String> name, ToLongFunction<T> nanos) {
        return rows.collect(Collectors.groupingBy(name, Collectors.summingLong(nanos))).entrySet().stream()
                .filter(entry -> entry.getValue() > 0)
                .sorted(Map.Entry.<String, Long>comparingByValue().reversed())
                .limit(3)
                .map(entry -> entry.getKey() + " " + time(entry.getValue()))
                .collect(Collectors.joining(", "));
    }

    static String time(long nanos) {
        return Units.nanos((double) nanos);
    }

    static String percent(long part, long whole) {
        return Math.round(100.0 * part / Math.max(1, whole)) + "%";
    }

    static long nanos(ThreadAccount thread, Spent... on) {
        return Arrays.stream(on).mapToLong(part -> thread.time(part).toNanos()).sum();
    }

    static Finding finding(Finding.Kind kind, long stakeNanos, String cause, String evidence, String cure) {
        return new Finding(kind, cause, evidence, Duration.ofNanos(stakeNanos), cure, List.of(), "", null);
    }
}
