package dev.clockwise.profiling.internal.diagnosis;

import static dev.clockwise.profiling.internal.diagnosis.Evidence.runningOn;
import static dev.clockwise.profiling.internal.diagnosis.Evidence.spent;

import dev.clockwise.profiling.model.Audit;
import dev.clockwise.profiling.model.CommandStats;
import dev.clockwise.profiling.model.DeviceUse;
import dev.clockwise.profiling.model.Finding;
import dev.clockwise.profiling.model.HostStats;
import dev.clockwise.profiling.model.Phase;
import dev.clockwise.profiling.model.Profile;
import dev.clockwise.profiling.model.Spent;
import dev.clockwise.profiling.model.Stats;
import dev.clockwise.profiling.model.ThreadAccount;
import dev.clockwise.profiling.model.Timeline;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Some consecutive phases of a run, which the rules judge as if nothing else had happened. */
record Stretch(Profile whole, List<Phase> phases) {
    /** Returns the time in which anything went on. */
    long activeNanos() {
        return phases.stream()
                .mapToLong(phase -> phase.endNanos() - phase.startNanos())
                .sum();
    }

    Finding.Stretch times() {
        return new Finding.Stretch(
                phases.getFirst().startNanos(), phases.getLast().endNanos());
    }

    Stream<Stretch> halves() {
        int half = phases.size() / 2;
        return half == 0
                ? Stream.empty()
                : Stream.of(
                        new Stretch(whole, phases.subList(0, half)),
                        new Stretch(whole, phases.subList(half, phases.size())));
    }

    /** Returns its profile. What phases do not keep, such as bytes and ranges, is the whole run's in proportion. */
    Profile profile() {
        long wall = activeNanos();
        Map<List<Object>, List<Phase.Share>> shares = phases.stream()
                .flatMap(phase -> phase.commands().stream())
                .collect(Collectors.groupingBy(share -> List.of(share.name(), share.kind(), share.queue())));
        List<CommandStats> commands = whole.commands().stream()
                .flatMap(row -> Stream.ofNullable(shares.get(List.of(row.name(), row.kind(), row.queue())))
                        .map(own -> part(row, own)))
                .toList();
        List<ThreadAccount> threads = List.copyOf(phases.stream()
                .flatMap(phase -> phase.threads().stream())
                .collect(Collectors.toMap(
                        ThreadAccount::name, thread -> thread, ThreadAccount::plus, LinkedHashMap::new))
                .values());
        double allocating = share(spent(threads, Spent.ALLOCATING), spent(whole.threads(), Spent.ALLOCATING));
        List<HostStats> calls = whole.calls().stream()
                .map(call -> new HostStats(call.name(), Math.round(call.count() * allocating), 0, 0, 0))
                .toList();
        return new Profile(
                wall,
                false,
                0,
                0,
                commands,
                calls,
                List.of(),
                threads,
                whole.devices().stream()
                        .map(device -> part(device, commands, wall))
                        .toList(),
                whole.overlaps(),
                List.of(),
                List.of(),
                whole.resources(),
                new Timeline(List.of(), List.of(), 0),
                List.of(),
                List.of(),
                Audit.NONE);
    }

    private static CommandStats part(CommandStats row, List<Phase.Share> shares) {
        long count = shares.stream().mapToLong(Phase.Share::count).sum();
        long nanos = shares.stream().mapToLong(Phase.Share::nanos).sum();
        double time = share(nanos, row.totalNanos());
        List<CommandStats.Shape> shapes = row.shapes().stream()
                .map(shape -> new CommandStats.Shape(
                        shape.range(),
                        shape.workItems(),
                        shape.groups(),
                        Math.round(shape.totalNanos() * time),
                        shape.steady(),
                        shape.groupSize()))
                .toList();
        return new CommandStats(
                row.name(),
                row.kind(),
                row.device(),
                row.queue(),
                count,
                0,
                0,
                Math.round(row.bytes() * share(count, row.count())),
                Stats.EMPTY,
                Stats.EMPTY,
                Stats.EMPTY,
                Stats.EMPTY,
                nanos,
                0,
                Math.round(row.blockedNanos() * time),
                0,
                shapes,
                row.site(),
                row.privateBytes(),
                0);
    }

    /** Commands overlap here as much as they do in the whole run. */
    private DeviceUse part(DeviceUse device, List<CommandStats> commands, long wall) {
        double time = share(runningOn(device, commands), runningOn(device, whole.commands()));
        long busy = Math.min(wall, Math.round(device.busyNanos() * time));
        return new DeviceUse(
                device.name(), device.type(), device.driver(), device.computeUnits(), busy, wall - busy, 0, 0);
    }

    private static double share(long part, long all) {
        return Math.min(1, (double) part / Math.max(1, all));
    }
}
