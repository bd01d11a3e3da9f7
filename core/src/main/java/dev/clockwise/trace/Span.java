package dev.clockwise.trace;

import org.jspecify.annotations.Nullable;

/**
 * One call of the application into Clockwise, in {@link System#nanoTime()} values. A thread's spans never overlap.
 *
 * @param subject the command's name, the source's name, or what was made or waited for
 * @param queue the queue that the call used or waited for, if any
 * @param contents the source of a build, or the data that a buffer was made from
 */
public record Span(
        Activity activity,
        String subject,
        @Nullable QueueInfo queue,
        long start,
        long end,
        @Nullable Contents contents) {}
