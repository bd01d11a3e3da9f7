package dev.clockwise.trace;

/**
 * A driver call that returned, in {@link System#nanoTime()} values.
 *
 * @param count how many calls the interval covers; the queries and releases for a batch of events are timed together
 */
public record CallRecord(ClCall call, long start, long end, int count) {}
