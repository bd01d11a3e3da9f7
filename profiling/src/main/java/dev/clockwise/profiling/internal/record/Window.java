package dev.clockwise.profiling.internal.record;

import dev.clockwise.Queue;
import dev.clockwise.profiling.model.Overlap;
import dev.clockwise.profiling.model.Timeline;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/**
 * The latest commands and waits, kept until there are enough to lay side by side. Working in batches keeps memory bounded, while a wait
 * still meets the commands that were collected some time before or after it.
 */
final class Window {
    private static final int BATCH = 20_000;
    /** These stay for the next batch: as many as a queue can have in flight, and so as one wait can be for. */
    private static final int KEPT = Queue.MAX_LIVE_EVENTS + 256;

    private final long origin;
    private final int timelineLimit;
    private final List<Execution> commands = new ArrayList<>();
    private final List<HostThread.Wait> waits = new ArrayList<>();
    private final Result settled;
    private final Occupancy queues = new Occupancy(Overlap.Between.QUEUES);
    private final Occupancy devices = new Occupancy(Overlap.Between.DEVICES);
    private long commandCount;
    /** Busy and overlapping time is counted up to here. */
    private long sweptTo;
    /** How many of the commands were already there at the last batch. */
    private int carried;

    /** What has been worked out. The keys of the overlaps have no time. */
    record Result(Totals totals, Map<Overlap, Long> overlaps, List<Timeline.Run> timeline) {}

    Window(long origin, int timelineLimit) {
        this.origin = origin;
        this.timelineLimit = timelineLimit;
        this.sweptTo = origin;
        this.settled = new Result(new Totals(origin), new LinkedHashMap<>(), new ArrayList<>());
    }

    void add(Execution command) {
        commandCount++;
        commands.add(command);
        if (commands.size() >= BATCH) {
            settle();
        }
    }

    void add(HostThread.Wait wait) {
        waits.add(wait);
        if (waits.size() >= BATCH) {
            settle();
        }
    }

    long commandCount() {
        return commandCount;
    }

    private void settle() {
        int leaving = Math.max(0, commands.size() - KEPT);
        long cut = sweptTo;
        for (int i = 0; i < leaving; i++) {
            cut = Math.max(cut, commands.get(i).end());
        }
        work(settled, waits, leaving, cut, true);
        commands.subList(0, leaving).clear();
        carried = commands.size();
        waits.clear();
        sweptTo = cut;
    }

    /** Returns the result with all that is in the window and the waits still going on, to be worked out on a copy. */
    Supplier<Result> freeze(long now, List<HostThread.Wait> ongoing) {
        Window copy = new Window(origin, timelineLimit);
        copy.commands.addAll(commands);
        copy.queues.copyFrom(queues);
        copy.devices.copyFrom(devices);
        copy.sweptTo = sweptTo;
        copy.carried = carried;
        List<HostThread.Wait> blocked = new ArrayList<>(waits);
        blocked.addAll(ongoing);
        Result result = new Result(
                settled.totals.copy(), new LinkedHashMap<>(settled.overlaps), new ArrayList<>(settled.timeline));
        return () -> {
            // Refining changes a command, which the window may be doing to its own meanwhile.
            copy.commands.replaceAll(Execution::new);
            copy.work(result, blocked, copy.commands.size(), Math.max(copy.sweptTo, now), false);
            return result;
        };
    }

    private void work(Result result, List<HostThread.Wait> blocked, int leaving, long cut, boolean remembers) {
        List<Execution> fresh = commands.subList(carried, commands.size());
        Execution.refine(fresh);
        Map<Places.Track, Group> byQueue = byQueue(commands);
        Attribution attribution = new Attribution(commands, byQueue, result.totals);
        blocked.forEach(attribution::charge);
        for (Execution command : commands.subList(0, leaving)) {
            if (command.first) {
                attribution.notePreparation(command);
            }
            if (result.timeline.size() < timelineLimit) {
                result.timeline.add(command.toRun(origin));
            }
        }

        List<Execution> late = sweptTo == origin
                ? List.of()
                : fresh.stream().filter(command -> command.start() < sweptTo).toList();
        Map<Places.Site, Group> byDevice = byDevice(commands);
        Map<Places.Site, Group> lateByDevice = byDevice(late);
        byDevice.forEach((device, group) ->
                result.totals.add(Totals.Of.BUSY, device, devices.busy(group, lateByDevice.get(device), sweptTo, cut)));
        devices.addOverlaps(result.overlaps, byDevice.values(), lateByDevice.values(), sweptTo, cut);
        queues.addOverlaps(result.overlaps, usersOwn(byQueue), usersOwn(byQueue(late)), sweptTo, cut);
        if (remembers) {
            devices.remember(byDevice.values(), sweptTo, cut);
            queues.remember(usersOwn(byQueue), sweptTo, cut);
        }
    }

    private static Map<Places.Track, Group> byQueue(List<Execution> commands) {
        return Group.by(commands, command -> command.row.queue, queue -> queue.name);
    }

    private static Map<Places.Site, Group> byDevice(List<Execution> commands) {
        return Group.by(commands, command -> command.row.queue.device, device -> device.name);
    }

    private static List<Group> usersOwn(Map<Places.Track, Group> byQueue) {
        return byQueue.entrySet().stream()
                .filter(entry -> !entry.getKey().internal)
                .map(Map.Entry::getValue)
                .toList();
    }
}
