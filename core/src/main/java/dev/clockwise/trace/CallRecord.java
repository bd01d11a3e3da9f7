package dev.clockwise.trace;

/**
 * A driver call that returned, in {@link System#nanoTime()} values.
 *
 * @param count how many calls the interval covers; the queries for an event's four timestamps are timed together
 */
public record CallRecord(ClCall call, long start, long end, int count) {}
