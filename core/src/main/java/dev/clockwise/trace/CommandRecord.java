package dev.clockwise.trace;

import org.jspecify.annotations.Nullable;

/**
 * One finished run of a command. Host times are {@link System#nanoTime()} values.
 *
 * @param threadId the thread that enqueued it
 * @param issueStart host time before the driver was given the command; {@code timing.queued()} came later
 * @param issueEnd host time after that call returned; for a transfer that the host drives, after its last piece
 * @param observed a host time at which the command had ended
 * @param first whether this was the first launch of its kernel with this shape on this device
 * @param failed whether it failed, or was dropped because something before it had
 * @param hostDriven whether a host thread was at work on it from {@code issueStart} to {@code issueEnd}
 * @param contents the data of a read or write of unpinned memory
 * @param timing null if it failed or its queue keeps no timestamps
 */
public record CommandRecord(
        CommandInfo command,
        QueueInfo queue,
        long threadId,
        long issueStart,
        long issueEnd,
        long observed,
        boolean first,
        boolean failed,
        boolean hostDriven,
        @Nullable Contents contents,
        @Nullable Timing timing) {}
