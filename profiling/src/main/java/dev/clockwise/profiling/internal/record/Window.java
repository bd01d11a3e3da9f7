package dev.clockwise.profiling.internal.record;

import dev.clockwise.profiling.model.Overlap;
import dev.clockwise.profiling.model.Timeline;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * The latest commands and waits, kept until there are enough to lay side by side. Working in batches keeps memory bounded,
 * while a wait still meets the commands that were collected some time before or after it.
 */
final class Window {
    /** Half of these stay for the next batch, which is more than a queue can have in flight. */
    private static final int BATCH = 16_384;

    private final long origin;
    private final int timelineLimit;
    private final List<Execution> commands = new ArrayList<>();
    private final List<HostThread.Wait> waits = new ArrayList<>();
    private final Result settled = new Result(new Totals(), new LinkedHashMap<>(), new ArrayList<>());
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
        int leaving = Math.max(0, commands.size() - BATCH / 2);
        long cut = Math.max(
                sweptTo,
                commands.subList(0, leaving).stream()
                        .mapToLong(Execution::end)
                        .max()
                        .orElse(sweptTo));
        work(settled, leaving, cut);
        commands.subList(0, leaving).clear();
        carried = commands.size();
        waits.clear();
        sweptTo = cut;
    }

    /** Returns the result with all that is in the window, which stays as it is. */
    Result preview(long now) {
        Result result = new Result(
                settled.totals.copy(), new LinkedHashMap<>(settled.overlaps), new ArrayList<>(settled.timeline));
        work(result, commands.size(), Math.max(sweptTo, now));
        return result;
    }

    private void work(Result result, int leaving, long cut) {
        Execution.refine(commands);
        Map<Places.Track, List<Execution>> byQueue = grouped(command -> command.row.queue);
        List<Execution> done = commands.subList(0, leaving);
        if (!waits.isEmpty() || done.stream().anyMatch(command -> command.first)) {
            Attribution attribution = new Attribution(commands, byQueue, result.totals);
            waits.forEach(attribution::charge);
            done.stream().filter(command -> command.first).forEach(attribution::notePreparation);
        }
        Map<Places.Site, List<Execution>> byDevice = grouped(command -> command.row.queue.device);
        byDevice.forEach((device, own) -> result.totals.add(
                Totals.Of.BUSY,
                device,
                new Intervals(own, Execution::start, Execution::end).lengthWithin(sweptTo, cut)));
        for (Execution late : commands.subList(carried, commands.size())) {
            if (late.start() < sweptTo && sweptTo != origin) {
                // Collected after its time was swept, so it is taken to have run alone.
                result.totals.add(Totals.Of.BUSY, late.row.queue.device, Math.min(sweptTo, late.end()) - late.start());
            }
        }
        for (Execution command : done) {
            if (result.timeline.size() < timelineLimit) {
                result.timeline.add(new Timeline.Run(
                        command.row.name,
                        command.row.kind,
                        command.row.queue.device.name,
                        command.row.queue.name,
                        command.thread,
                        command.issueStart - origin,
                        command.start() - origin,
                        command.end() - origin,
                        command.first));
            }
        }
        byQueue.keySet().removeIf(queue -> queue.internal);
        addOverlaps(result, Overlap.Between.QUEUES, byQueue, queue -> queue.name, cut);
        addOverlaps(result, Overlap.Between.DEVICES, byDevice, device -> device.name, cut);
    }

    private <K> Map<K, List<Execution>> grouped(Function<Execution, K> key) {
        return commands.stream().collect(Collectors.groupingBy(key, LinkedHashMap::new, Collectors.toList()));
    }

    private <K> void addOverlaps(
            Result result,
            Overlap.Between between,
            Map<K, List<Execution>> groups,
            Function<K, String> name,
            long cut) {
        if (groups.size() < 2) {
            return;
        }
        NavigableMap<String, Intervals> certain = new TreeMap<>();
        groups.forEach((key, own) -> certain.put(
                name.apply(key),
                new Intervals(
                        own,
                        command -> command.start() + command.error(),
                        command -> command.end() - command.error())));
        certain.forEach((first, times) -> certain.tailMap(first, false)
                .forEach((second, others) -> result.overlaps.merge(
                        new Overlap(between, first, second, 0), times.overlapWithin(others, sweptTo, cut), Long::sum)));
    }
}
