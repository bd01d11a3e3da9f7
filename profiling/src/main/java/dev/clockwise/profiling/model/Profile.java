package dev.clockwise.profiling.model;

import dev.clockwise.trace.Units;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;

/**
 * All that a profiler measured.
 *
 * @param sampled whether only some commands were timed, and no host calls
 * @param pending how many commands had not been seen to end
 * @param unlabelled how many commands and regions came after the limit on names, and are counted under {@link #OTHER}
 * @param commands by name, device and queue
 * @param calls by OpenCL function
 * @param phases the slices of the run in which anything happened, in order; none in a sampled profile
 */
public record Profile(
        long wallNanos,
        boolean sampled,
        long pending,
        long unlabelled,
        List<CommandStats> commands,
        List<HostStats> calls,
        List<HostStats> regions,
        List<ThreadAccount> threads,
        List<DeviceUse> devices,
        List<Overlap> overlaps,
        List<Repetition> rebuilds,
        List<Repetition> roundTrips,
        List<ResourceUse> resources,
        Timeline timeline,
        List<Repetition> repeatedUploads,
        List<Phase> phases,
        Audit audit) {
    /** The most rows of commands, and the most regions, that have a name of their own. */
    public static final int MAX_NAMES = 1000;

    /** The name of the row for whatever came after a limit. */
    public static final String OTHER = "(other)";

    public Profile {
        if (wallNanos < 0) {
            throw new IllegalArgumentException("the wall time is negative");
        }
        commands = List.copyOf(commands);
        calls = List.copyOf(calls);
        regions = List.copyOf(regions);
        threads = List.copyOf(threads);
        devices = List.copyOf(devices);
        overlaps = List.copyOf(overlaps);
        rebuilds = List.copyOf(rebuilds);
        roundTrips = List.copyOf(roundTrips);
        resources = List.copyOf(resources);
        repeatedUploads = List.copyOf(repeatedUploads);
        phases = List.copyOf(phases);
    }

    /** Returns the profile of this run followed by another. Rows of the same name are added up. */
    public Profile plus(Profile other) {
        return new Profile(
                wallNanos + other.wallNanos,
                sampled || other.sampled,
                pending + other.pending,
                unlabelled + other.unlabelled,
                Merging.byKey(
                        commands,
                        other.commands,
                        c -> List.of(c.name(), c.kind(), c.device(), c.queue()),
                        CommandStats::plus),
                Merging.byKey(calls, other.calls, HostStats::name, HostStats::plus),
                Merging.byKey(regions, other.regions, HostStats::name, HostStats::plus),
                Merging.byKey(threads, other.threads, ThreadAccount::name, ThreadAccount::plus),
                Merging.byKey(devices, other.devices, DeviceUse::name, DeviceUse::plus),
                Merging.byKey(
                        overlaps, other.overlaps, o -> List.of(o.between(), o.first(), o.second()), Overlap::plus),
                Merging.byKey(rebuilds, other.rebuilds, Repetition::subject, Repetition::plus),
                Merging.byKey(roundTrips, other.roundTrips, Repetition::subject, Repetition::plus),
                Merging.byKey(resources, other.resources, ResourceUse::kind, ResourceUse::plus),
                timeline.followedBy(other.timeline, wallNanos),
                Merging.byKey(repeatedUploads, other.repeatedUploads, Repetition::subject, Repetition::plus),
                Stream.concat(phases.stream(), other.phases.stream().map(phase -> phase.later(wallNanos)))
                        .toList(),
                audit.plus(other.audit));
    }

    @Override
    public String toString() {
        return commands.stream().mapToLong(CommandStats::count).sum() + " commands in "
                + Units.time(Duration.ofNanos(wallNanos));
    }
}
