package dev.clockwise.trace;

/**
 * A driver call that returned, in {@link System#nanoTime()} values.
 *
 * @param count how many calls the interval covers; the four queries for an event's timestamps are timed as one
 */
public record CallRecord(ClCall call, long start, long end, int count) {}
