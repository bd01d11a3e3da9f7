package dev.clockwise.trace;

import org.jspecify.annotations.Nullable;

/**
 * One call of the application into Clockwise, in {@link System#nanoTime()} values. A thread's spans never overlap.
 *
 * @param subject the command's name, the source's name, or what was made or waited for
 * @param queue the queue that the call used or waited for, if any
 * @param fingerprint for a build, equal whenever source and options are; for a buffer made from host data, as {@link CommandRecord#contents}; otherwise 0
 */
public record Span(
        Activity activity, String subject, @Nullable QueueInfo queue, long start, long end, long fingerprint) {}
