package dev.clockwise.profiling.internal.diagnosis;

import static dev.clockwise.profiling.internal.diagnosis.Evidence.nanos;
import static dev.clockwise.profiling.internal.diagnosis.Evidence.percent;
import static dev.clockwise.profiling.internal.diagnosis.Evidence.time;

import dev.clockwise.profiling.model.CommandStats;
import dev.clockwise.profiling.model.DeviceUse;
import dev.clockwise.profiling.model.Profile;
import dev.clockwise.profiling.model.Spent;
import dev.clockwise.profiling.model.ThreadAccount;
import dev.clockwise.trace.CommandKind;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Says in one sentence where the time went. */
public final class Summary {
    private Summary() {}

    public static String of(Profile profile) {
        Optional<DeviceUse> busiest = profile.devices().stream().max(Comparator.comparingLong(DeviceUse::busyNanos));
        boolean deviceLeads = busiest.isPresent() && 2 * busiest.get().busyNanos() >= profile.wallNanos();
        // A thread that only waited for others to do the work says nothing about it.
        List<ThreadAccount> threads = profile.threads().stream()
                .filter(thread -> !thread.insideClockwise().isZero())
                .toList();
        if (busiest.isPresent() && busiest.get().busyNanos() > 0 && (deviceLeads || threads.isEmpty())) {
            return onDevice(profile, busiest.get());
        }
        return threads.isEmpty() ? "No command was timed." : onHost(threads);
    }

    private static String onDevice(Profile profile, DeviceUse device) {
        Map<List<Object>, CommandStats> byName = profile.commands().stream()
                .filter(row -> row.device().equals(device.name()))
                .collect(Collectors.toMap(row -> List.of(row.name(), row.kind()), row -> row, CommandStats::plus));
        String busy =
                device.name() + " was busy for " + percent(device.busyNanos(), profile.wallNanos()) + " of the time";
        return byName.values().stream()
                .max(Comparator.comparingLong(CommandStats::totalNanos))
                .map(top -> busy + ", most of all with " + (top.kind() == CommandKind.KERNEL ? "the kernel " : "")
                        + top.name() + " (" + time(top.totalNanos())
                        + (top.kind() == CommandKind.KERNEL
                                ? "), of which "
                                        + (profile.audit().byAgent()
                                                ? "clockwise time --explain"
                                                : "Benchmark.explain(launch)")
                                        + " can say why."
                                : ")."))
                .orElse(busy + ".");
    }

    private static String onHost(List<ThreadAccount> threads) {
        ToLongFunction<Spent> total =
                on -> threads.stream().mapToLong(thread -> nanos(thread, on)).sum();
        Spent most = Collections.max(List.of(Spent.values()), Comparator.comparingLong(total));
        String share = percent(
                total.applyAsLong(most),
                Stream.of(Spent.values()).mapToLong(total).sum());
        return "The largest part of the host's time, " + share + (most == Spent.UNEXPLAINED ? ", is " : ", went on ")
                + most + ".";
    }
}
