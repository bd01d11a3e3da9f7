package dev.clockwise.profiling;

import dev.clockwise.profiling.internal.record.Recording;
import dev.clockwise.profiling.model.Timeline;
import dev.clockwise.trace.CommandInfo;
import dev.clockwise.trace.CommandKind;
import dev.clockwise.trace.CommandRecord;
import dev.clockwise.trace.DeviceInfo;
import dev.clockwise.trace.DeviceType;
import dev.clockwise.trace.Extent;
import dev.clockwise.trace.LaunchShape;
import dev.clockwise.trace.QueueInfo;
import dev.clockwise.trace.Timing;
import java.util.function.UnaryOperator;

/** Feeds a recording with made-up timings, for what no driver at hand produces. Times are from 0. */
final class Script {
    static final long ORIGIN = 5_000_000_000L;
    static final long DEVICE_EPOCH = 1_700_000_000_000_000_000L;

    final Recording recording;

    Script(boolean sampled) {
        recording = new Recording(sampled, Timeline.DEFAULT_LIMIT, ORIGIN);
    }

    static QueueInfo queue(long id, long device) {
        return new QueueInfo(
                id,
                "queue " + id,
                new DeviceInfo(device, "device " + device, DeviceType.CPU, "v", "p", "1", 1, 1),
                true,
                false);
    }

    static CommandInfo kernel(String name) {
        return new CommandInfo(
                CommandKind.KERNEL, name, name, new LaunchShape(1, new Extent(1024, 1, 1), null), 0, 0, 0);
    }

    /** Runs a command that is enqueued within {@code slack} of its start, with timestamps as {@code clock} distorts them. */
    void run(CommandInfo command, QueueInfo queue, long start, long length, long slack, UnaryOperator<Timing> clock) {
        if (recording.commandIssued(command, queue, false)) {
            long at = DEVICE_EPOCH + start;
            recording.commandFinished(new CommandRecord(
                    command,
                    queue,
                    Thread.currentThread().threadId(),
                    ORIGIN + start - slack,
                    ORIGIN + start + slack,
                    ORIGIN + start + length + slack,
                    false,
                    false,
                    false,
                    null,
                    clock.apply(new Timing(at, at, at, at + length))));
        }
    }

    Report report(long wall) {
        return Report.of(recording.snapshot(ORIGIN + wall));
    }
}
