package dev.clockwise.tools.cli;

import dev.clockwise.Launch;
import dev.clockwise.Queue;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * One untimed run from the initial contents, which shows what a launch writes.
 *
 * @param memory all the launch's buffers and images
 * @param outputs those that it changed, with what it left in them
 */
record Trial(Launch launch, List<DeviceData<?>> memory, Map<DeviceData<?>, MemorySegment> outputs) {
    /** Runs the launch, and puts its memory back as it was. */
    static Trial of(Queue queue, Launch launch, List<DeviceData<?>> memory, Arena arena) {
        memory.forEach(data -> data.reset(queue));
        try {
            queue.enqueue(launch).finish();
        } catch (IllegalArgumentException e) {
            // The library's advice names its own methods.
            throw new IllegalArgumentException(
                    String.valueOf(e.getMessage())
                            .replace("With roundedUp() it runs over", "The next such range is")
                            .replace("inGroupsOf", "--groups"),
                    e);
        }
        Map<DeviceData<?>, MemorySegment> outputs = new LinkedHashMap<>();
        for (DeviceData<?> data : memory) {
            data.requireGuardsIntact(queue, launch.name());
            data.changedContents(queue, arena).ifPresent(contents -> {
                outputs.put(data, contents);
                data.reset(queue);
            });
        }
        return new Trial(launch, memory, outputs);
    }

    /** Returns the memory that either changes, and that does not end up with the same bytes. */
    List<DeviceData<?>> unlike(Trial other) {
        return Stream.concat(outputs.keySet().stream(), other.outputs.keySet().stream())
                .distinct()
                .filter(data -> {
                    MemorySegment mine = outputs.get(data);
                    MemorySegment theirs = other.outputs.get(data);
                    return mine == null || theirs == null || mine.mismatch(theirs) >= 0;
                })
                .toList();
    }
}
