package dev.clockwise.profiling.internal.export;

import static dev.clockwise.profiling.internal.export.Table.Unit.COUNT;
import static dev.clockwise.profiling.internal.export.Table.Unit.DECIMAL;
import static dev.clockwise.profiling.internal.export.Table.Unit.NANOS;
import static dev.clockwise.profiling.internal.export.Table.Unit.SHARE;
import static dev.clockwise.profiling.internal.export.Table.Unit.TEXT;

import dev.clockwise.profiling.internal.diagnosis.Summary;
import dev.clockwise.profiling.model.Audit;
import dev.clockwise.profiling.model.CommandStats;
import dev.clockwise.profiling.model.DeviceUse;
import dev.clockwise.profiling.model.Finding;
import dev.clockwise.profiling.model.HostStats;
import dev.clockwise.profiling.model.Overlap;
import dev.clockwise.profiling.model.Profile;
import dev.clockwise.profiling.model.Spent;
import dev.clockwise.profiling.model.Stats;
import dev.clockwise.profiling.model.ThreadAccount;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Lays a profile out as notes, tables and charts. */
public final class ProfileDocument {
    private static final int MAX_CHARTS = 12;

    private ProfileDocument() {}

    public static Document of(Profile profile, List<Finding> findings) {
        List<CommandStats> rows =
                profile.commands().stream().filter(row -> row.count() > 0).toList();
        List<Table> tables = List.of(
                commands(rows),
                firstLaunches(rows),
                delays(rows.stream().filter(ProfileDocument::isTimed).toList()),
                account(profile.threads()),
                devices(profile),
                overlaps(profile.overlaps()),
                host("Regions, by the host's clock", "region", profile.regions())
                        .about(region -> Subject.onHost(region.name(), Subject.REGION))
                        .build(),
                host("OpenCL calls", "function", profile.calls()).build(),
                audit("Calls that failed", "call", profile.audit().failures()),
                audit("Not released", "kind", profile.audit().unreleased()));
        List<Chart> charts = rows.stream()
                .filter(row -> row.steady().count() > 1)
                .limit(MAX_CHARTS)
                .<Chart>map(row -> CommandHistogram.of(row, profile.sampled()))
                .toList();
        return new Document(
                "Clockwise report: " + profile, notes(profile), findings, profile.threads(), tables, charts, profile);
    }

    private static Table audit(String title, String what, List<Audit.Entry> entries) {
        return Table.of(title, entries)
                .column(what, TEXT, Audit.Entry::what)
                .column("count", COUNT, Audit.Entry::count)
                .column("line", TEXT, Audit.Entry::site)
                .build();
    }

    private static List<String> notes(Profile profile) {
        List<String> notes = new ArrayList<>(List.of(Summary.of(profile)));
        List<String> untimed = profile.commands().stream()
                .filter(row -> !profile.sampled() && row.count() > row.failed() + row.badTimestamps() && !isTimed(row))
                .map(CommandStats::queue)
                .distinct()
                .toList();
        if (!untimed.isEmpty()) {
            notes.add("These queues were made without CL_QUEUE_PROFILING_ENABLE, so their commands have no times: "
                    + String.join(", ", untimed) + ".");
        }
        if (profile.sampled()) {
            notes.add(
                    "Sampled: counts are exact; total, GB/s and busy time are estimates; percentiles are weighted; the other figures are of the timed commands.");
        }
        if (profile.audit().missedCalls() > 0) {
            notes.add("The agent fell behind and missed " + profile.audit().missedCalls()
                    + " calls, so counts and handles are not exact.");
        }
        if (profile.pending() > 0) {
            notes.add(profile.pending() + " commands are pending and not included.");
        }
        if (profile.unlabelled() > 0) {
            notes.add(profile.unlabelled() + " commands or regions came after the limit of " + Profile.MAX_NAMES
                    + " names, and are under " + Profile.OTHER + ".");
        }
        if (profile.timeline().omitted() > 0) {
            notes.add("The timeline holds the first " + profile.timeline() + " and leaves out "
                    + profile.timeline().omitted() + "; the statistics cover all.");
        }
        return notes;
    }

    private static Table.Builder<CommandStats> byCommand(String title, List<CommandStats> rows) {
        return Table.of(title, rows)
                .about(Subject::of)
                .column("command", TEXT, CommandStats::name)
                .column("queue", TEXT, CommandStats::queue);
    }

    private static Table commands(List<CommandStats> rows) {
        IdentityHashMap<CommandStats, Stats> times = new IdentityHashMap<>();
        Function<CommandStats, Stats> all = row -> times.computeIfAbsent(row, CommandStats::execution);
        return byCommand("Commands", rows)
                .column("device", TEXT, CommandStats::device)
                .column("count", COUNT, CommandStats::count)
                .column(
                        "timed",
                        COUNT,
                        row -> all.apply(row).count() == row.count()
                                ? null
                                : all.apply(row).count())
                .column("failed", COUNT, row -> unlessZero(row.failed()))
                .column("bad stamps", COUNT, row -> unlessZero(row.badTimestamps()))
                .column("total", NANOS, row -> isTimed(row) ? row.totalNanos() : null)
                .column("total ±", NANOS, row -> unlessZero(row.totalErrorNanos()))
                .column("min", NANOS, row -> isTimed(row) ? all.apply(row).min() : null)
                .column("avg", NANOS, row -> isTimed(row) ? all.apply(row).mean() : null)
                .column("max", NANOS, row -> isTimed(row) ? all.apply(row).max() : null)
                .column("std dev", NANOS, row -> isTimed(row) ? all.apply(row).standardDeviation() : null)
                .column("p50", NANOS, row -> isTimed(row) ? all.apply(row).percentile(50) : null)
                .column("p99", NANOS, row -> isTimed(row) ? all.apply(row).percentile(99) : null)
                .column("GB/s", DECIMAL, row -> row.gigabytesPerSecond() == 0 ? null : row.gigabytesPerSecond())
                .column("line", TEXT, row -> row.site().isEmpty() ? null : row.site())
                .build();
    }

    private static Table firstLaunches(List<CommandStats> rows) {
        return byCommand(
                        "First launches",
                        rows.stream().filter(row -> row.first().count() > 0).toList())
                .column("first", COUNT, row -> row.first().count())
                .column("preparation", NANOS, CommandStats::preparationNanos)
                .column("first avg", NANOS, row -> row.first().mean())
                .column("steady", COUNT, row -> row.steady().count())
                .column(
                        "steady avg",
                        NANOS,
                        row -> row.steady().count() == 0 ? null : row.steady().mean())
                .build();
    }

    private static Table delays(List<CommandStats> rows) {
        return byCommand("Delays before execution, and host time blocked", rows)
                .column("queued avg", NANOS, row -> row.queueDelay().mean())
                .column("queued max", NANOS, row -> row.queueDelay().max())
                .column("submitted avg", NANOS, row -> row.startDelay().mean())
                .column("submitted max", NANOS, row -> row.startDelay().max())
                .column("a thread waited", NANOS, row -> unlessZero(row.blockedNanos()))
                .column("in a read or write", NANOS, row -> unlessZero(row.blockedInTransferNanos()))
                .build();
    }

    private static Table account(List<ThreadAccount> threads) {
        record Part(ThreadAccount thread, Spent on) {}
        List<Part> parts = threads.stream()
                .flatMap(thread -> Arrays.stream(Spent.values()).map(on -> new Part(thread, on)))
                .filter(part -> part.on == Spent.UNEXPLAINED
                        || !part.thread.time(part.on).isZero())
                .toList();
        return Table.of("Host time", parts)
                .column("thread", TEXT, part -> part.thread.name())
                .column("spent on", TEXT, part -> part.on.toString())
                .column("time", NANOS, part -> part.thread.time(part.on))
                .column(
                        "share",
                        SHARE,
                        part -> share(
                                part.thread.time(part.on).toNanos(),
                                part.thread.wall().toNanos()))
                .build();
    }

    private static Table devices(Profile profile) {
        return Table.of("Devices", profile.devices())
                .column("device", TEXT, DeviceUse::name)
                .column("driver", TEXT, DeviceUse::driver)
                .column("busy", NANOS, DeviceUse::busy)
                .column("idle", NANOS, DeviceUse::idle)
                .column(
                        "busy share",
                        SHARE,
                        device -> share(device.busyNanos(), device.busyNanos() + device.idleNanos()))
                .column("clock error", NANOS, DeviceUse::clockErrorNanos)
                .column(
                        "drift ppm",
                        DECIMAL,
                        device -> device.driftPartsPerMillion() == 0 ? null : device.driftPartsPerMillion())
                .build();
    }

    private static Table overlaps(List<Overlap> overlaps) {
        return Table.of(
                        "Overlap",
                        overlaps.stream()
                                .filter(pair -> pair.nanos() > 0
                                        || pair.between() == Overlap.Between.DEVICES
                                        || overlaps.size() < 10)
                                .toList())
                .column("first", TEXT, Overlap::first)
                .column("second", TEXT, Overlap::second)
                .column("both running", NANOS, Overlap::nanos)
                .build();
    }

    private static Table.Builder<HostStats> host(String title, String what, List<HostStats> rows) {
        return Table.of(title, rows)
                .column(what, TEXT, HostStats::name)
                .column("count", COUNT, HostStats::count)
                .column("total", NANOS, HostStats::totalNanos)
                .column("avg", NANOS, HostStats::mean)
                .column("max", NANOS, HostStats::maxNanos)
                .column("min", NANOS, HostStats::minNanos);
    }

    private static boolean isTimed(CommandStats row) {
        return row.first().count() + row.steady().count() > 0;
    }

    private static double share(long part, long whole) {
        return (double) part / Math.max(1, whole);
    }

    private static @Nullable Long unlessZero(long value) {
        return value == 0 ? null : value;
    }
}
