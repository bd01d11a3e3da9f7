package dev.clockwise.profiling.internal.record;

import dev.clockwise.profiling.model.Spent;
import dev.clockwise.profiling.model.Timeline;
import dev.clockwise.trace.CommandRecord;
import dev.clockwise.trace.Timing;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** One timed command, with its timestamps on the host's clock. */
final class Execution {
    final Row row;
    final String thread;
    final boolean first;
    final boolean hostDriven;
    final long issueStart;
    final long issueEnd;
    final long observed;

    private final long submitted;
    private final long started;
    private final long ended;
    private DeviceClock.Offset offset;

    Execution(Row row, String thread, CommandRecord record, Timing timing, DeviceClock.Offset offset) {
        this.row = row;
        this.thread = thread;
        this.first = record.first();
        this.hostDriven = record.hostDriven();
        this.issueStart = record.issueStart();
        this.issueEnd = record.issueEnd();
        this.observed = record.observed();
        this.submitted = timing.submitted();
        this.started = timing.started();
        this.ended = timing.ended();
        this.offset = offset;
    }

    Execution(Execution other) {
        this.row = other.row;
        this.thread = other.thread;
        this.first = other.first;
        this.hostDriven = other.hostDriven;
        this.issueStart = other.issueStart;
        this.issueEnd = other.issueEnd;
        this.observed = other.observed;
        this.submitted = other.submitted;
        this.started = other.started;
        this.ended = other.ended;
        this.offset = other.offset;
    }

    /** Tightens each command's offset by those that came after it, which it could not know of when it arrived. */
    static void refine(List<Execution> inOrderOfArrival) {
        Map<Places.Site, DeviceClock.Offset> later = new HashMap<>();
        Execution next = null;
        for (int i = inOrderOfArrival.size() - 1; i >= 0; i--) {
            Execution execution = inOrderOfArrival.get(i);
            Places.Site device = execution.row.queue.device;
            boolean switches = next != null && next.row.queue.device != device;
            if (next != null && switches) {
                later.put(next.row.queue.device, next.offset);
            }
            DeviceClock.Offset known = next == null || switches ? later.get(device) : next.offset;
            // Not worth an object unless it at least halves the error.
            if (known != null && 2 * known.error() < execution.offset.error()) {
                execution.offset = execution.offset.narrowedBy(known);
            }
            next = execution;
        }
    }

    long submitted() {
        return submitted + offset.middle();
    }

    long start() {
        return started + offset.middle();
    }

    long end() {
        return ended + offset.middle();
    }

    /** Returns how far {@link #end} may be off, the drift since the command was enqueued included. */
    long error() {
        return offset.widenedTo(end()).error();
    }

    Timeline.Run toRun(long origin) {
        return new Timeline.Run(
                row.name,
                row.kind,
                row.queue.device.name,
                row.queue.name,
                thread,
                issueStart - origin,
                start() - origin,
                end() - origin,
                first);
    }

    Spent charge() {
        return switch (row.kind) {
            case KERNEL, EXTERNAL -> Spent.WAITING_FOR_KERNELS;
            case ZERO -> Spent.ALLOCATING;
            case MARKER -> Spent.START_LATENCY;
            default -> Spent.WAITING_FOR_TRANSFERS;
        };
    }
}
