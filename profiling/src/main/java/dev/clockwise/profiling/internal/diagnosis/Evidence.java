package dev.clockwise.profiling.internal.diagnosis;

import dev.clockwise.profiling.model.CommandStats;
import dev.clockwise.profiling.model.DeviceUse;
import dev.clockwise.profiling.model.Finding;
import dev.clockwise.profiling.model.Profile;
import dev.clockwise.profiling.model.Spent;
import dev.clockwise.profiling.model.ThreadAccount;
import dev.clockwise.trace.CommandKind;
import dev.clockwise.trace.Units;
import java.time.Duration;
import java.util.Arrays;
import java.util.Comparator;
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

    static long spent(List<ThreadAccount> threads, Spent... on) {
        return threads.stream().mapToLong(thread -> nanos(thread, on)).sum();
    }

    static long runningOn(DeviceUse device, List<CommandStats> rows) {
        return sum(rows.stream().filter(row -> row.device().equals(device.name())), CommandStats::totalNanos);
    }

    /** Returns for how long a device's commands ran beside another, counted once for each pair. */
    static long overlapOn(DeviceUse device, Profile profile) {
        return Math.max(0, runningOn(device, profile.commands()) - device.busyNanos());
    }

    /** Returns the finding with the costliest of the rows that it concerns, and the line of the first unless it has one. */
    static Finding about(Finding finding, Stream<CommandStats> rows) {
        List<CommandStats> leading = rows.sorted(
                        Comparator.comparingLong(CommandStats::totalNanos).reversed())
                .limit(5)
                .toList();
        String site = finding.site().isEmpty() && !leading.isEmpty()
                ? leading.getFirst().site()
                : finding.site();
        return new Finding(
                finding.kind(),
                finding.cause(),
                finding.evidence(),
                finding.atStake(),
                finding.cure(),
                leading.stream().map(CommandStats::name).distinct().toList(),
                site,
                null);
    }

    static Finding at(String site, Finding finding) {
        return new Finding(
                finding.kind(),
                finding.cause(),
                finding.evidence(),
                finding.atStake(),
                finding.cure(),
                finding.commands(),
                site,
                null);
    }

    /** Applies a rule to each range of each kernel, on the device where it ran. */
    static Stream<Finding> ofEachShape(Profile profile, ShapeRule rule) {
        return profile.devices().stream()
                .flatMap(device -> kernels(profile)
                        .filter(row -> row.device().equals(device.name()))
                        .flatMap(row -> row.shapes().stream()
                                .flatMap(shape -> rule.examine(device, row, shape))
                                .map(finding -> about(finding, Stream.of(row)))));
    }

    interface ShapeRule {
        Stream<Finding> examine(DeviceUse device, CommandStats row, CommandStats.Shape shape);
    }

    static long eachNanos(CommandStats.Shape shape) {
        return shape.steady().count() == 0
                ? shape.totalNanos()
                : shape.steady().mean().toNanos();
    }

    static Finding finding(Finding.Kind kind, long stakeNanos, String cause, String evidence, String cure) {
        return new Finding(kind, cause, evidence, Duration.ofNanos(stakeNanos), cure, List.of(), "", null);
    }
}
