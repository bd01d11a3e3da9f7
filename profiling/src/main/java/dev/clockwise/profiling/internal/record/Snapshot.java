package dev.clockwise.profiling.internal.record;

import dev.clockwise.profiling.model.Audit;
import dev.clockwise.profiling.model.CommandStats;
import dev.clockwise.profiling.model.DeviceUse;
import dev.clockwise.profiling.model.HostStats;
import dev.clockwise.profiling.model.Overlap;
import dev.clockwise.profiling.model.Phase;
import dev.clockwise.profiling.model.Profile;
import dev.clockwise.profiling.model.Repetition;
import dev.clockwise.profiling.model.ResourceUse;
import dev.clockwise.profiling.model.Stats;
import dev.clockwise.profiling.model.ThreadAccount;
import dev.clockwise.profiling.model.Timeline;
import dev.clockwise.trace.DeviceInfo;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;

/**
 * A recording at one moment, which becomes a profile without the recording's lock.
 *
 * @param entries the commands and omitted host calls, of which the timeline has only some
 */
record Snapshot(
        long wall,
        boolean sampled,
        long pending,
        long unnamedRegions,
        long entries,
        Supplier<Window.Result> window,
        List<Row.Frozen> rows,
        List<HostStats> calls,
        List<HostStats> regions,
        List<HostThread.Frozen> threads,
        List<Device> devices,
        List<Repetition> rebuilds,
        List<Repetition> roundTrips,
        List<ResourceUse> resources,
        List<Timeline.HostCall> hostCalls,
        List<Repetition> repeatedUploads,
        Tally firstActivity,
        Tally lastActivity,
        Audit audit)
        implements Supplier<Profile> {

    /** Virtual threads have no name as a rule, and come by the thousand, so they share one account. */
    static final String UNNAMED = "(unnamed)";

    record Device(Places.Site site, Supplier<Stats> clockErrors, double driftPartsPerMillion) {
        Device(Places.Site site) {
            this(site, site.clock.errors(), site.clock.driftPartsPerMillion());
        }
    }

    @Override
    public Profile get() {
        Window.Result result = window.get();
        Totals totals = result.totals();
        List<CommandStats> commands = rows.stream()
                .map(row -> row.whole(totals))
                .sorted(Comparator.comparingLong(CommandStats::totalNanos).reversed())
                .toList();
        List<Overlap> overlaps = new ArrayList<>();
        result.overlaps()
                .forEach(
                        (pair, nanos) -> overlaps.add(new Overlap(pair.between(), pair.first(), pair.second(), nanos)));
        long unnamedCommands = commands.stream()
                .filter(row -> row.name().equals(Profile.OTHER))
                .mapToLong(CommandStats::count)
                .sum();
        return new Profile(
                wall,
                sampled,
                pending,
                unnamedRegions + unnamedCommands,
                commands,
                calls,
                regions,
                sampled ? List.of() : accounts(thread -> thread.whole(totals)),
                devices.stream().map(device -> use(device, totals, commands)).toList(),
                sampled ? List.of() : overlaps,
                rebuilds,
                roundTrips,
                resources,
                new Timeline(
                        result.timeline(),
                        hostCalls,
                        entries - result.timeline().size()),
                repeatedUploads,
                sampled ? List.of() : phases(totals),
                audit);
    }

    private List<Phase> phases(Totals totals) {
        List<Phase> phases = new ArrayList<>();
        int shift = Tally.shiftFor(Math.max(wall, lastActivity.total()));
        for (int i = 0; i < Tally.SLICES; i++) {
            int index = i;
            ToLongFunction<Tally> slice = tally -> tally.in(index, shift);
            if (slice.applyAsLong(firstActivity) < slice.applyAsLong(lastActivity)) {
                List<Phase.Share> commands = rows.stream()
                        .map(row -> row.part(slice))
                        .filter(share -> share.count() + share.nanos() > 0)
                        .toList();
                List<ThreadAccount> active = accounts(thread -> thread.part(totals, slice)).stream()
                        .filter(thread -> !thread.nanos().isEmpty())
                        .toList();
                phases.add(new Phase(
                        Math.max(0, slice.applyAsLong(firstActivity)),
                        Math.max(0, slice.applyAsLong(lastActivity)),
                        commands,
                        active));
            }
        }
        return phases;
    }

    private List<ThreadAccount> accounts(Function<HostThread.Frozen, ThreadAccount> accountOf) {
        Map<String, ThreadAccount> byName = new LinkedHashMap<>();
        for (HostThread.Frozen thread : threads) {
            ThreadAccount account = accountOf.apply(thread);
            byName.merge(account.name().startsWith(UNNAMED) ? UNNAMED : account.name(), account, ThreadAccount::plus);
        }
        return List.copyOf(byName.values());
    }

    private DeviceUse use(Device device, Totals totals, List<CommandStats> commands) {
        Places.Site site = device.site;
        long busy = Math.min(
                wall,
                sampled
                        ? commands.stream()
                                .filter(row -> row.device().equals(site.name))
                                .mapToLong(CommandStats::totalNanos)
                                .sum()
                        : totals.get(Totals.Of.BUSY, site));
        DeviceInfo info = site.info;
        return new DeviceUse(
                site.name,
                info.type(),
                info.platform() + " " + info.driverVersion(),
                info.computeUnits(),
                busy,
                Math.max(0, wall - busy),
                device.clockErrors.get().percentile(50).toNanos(),
                device.driftPartsPerMillion);
    }
}
