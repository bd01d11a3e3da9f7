package dev.clockwise.profiling.model;

import dev.clockwise.trace.Units;
import java.time.Duration;
import java.util.Collections;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * Where one host thread's time went. The parts add up to its wall time, which is the whole profile for the thread that
 * attached the profiler, and for any other from its first call into Clockwise to its last.
 *
 * @param launches how many kernels it enqueued
 * @param eagerWaits how often it blocked after no more than eight launches
 * @param transfersBehindLaunches how often a blocking read, write or map was the first thing to wait for its launches
 * @param waitSite the line of the application's code at which it waited most often, or empty
 */
public record ThreadAccount(
        String name,
        Map<Spent, Long> nanos,
        long launches,
        long eagerWaits,
        long transfersBehindLaunches,
        String waitSite) {
    public ThreadAccount {
        nanos = Collections.unmodifiableMap(new TreeMap<>(Map.copyOf(nanos)));
    }

    /** Returns the time that went on one thing. */
    public Duration time(Spent on) {
        return Duration.ofNanos(nanos.getOrDefault(on, 0L));
    }

    /** Returns the sum of all parts. */
    public Duration wall() {
        return Duration.ofNanos(
                nanos.values().stream().mapToLong(Long::longValue).sum());
    }

    /** Returns the time inside Clockwise's calls. */
    public Duration insideClockwise() {
        return wall().minus(time(Spent.USER_CODE));
    }

    /** Returns both together, under this one's name. */
    public ThreadAccount plus(ThreadAccount other) {
        Map<Spent, Long> sums = new TreeMap<>(nanos);
        other.nanos.forEach((on, more) -> sums.merge(on, more, Long::sum));
        return new ThreadAccount(
                name,
                sums,
                launches + other.launches,
                eagerWaits + other.eagerWaits,
                transfersBehindLaunches + other.transfersBehindLaunches,
                waitSite.isEmpty() ? other.waitSite : waitSite);
    }

    @Override
    public String toString() {
        return nanos.entrySet().stream()
                .map(part -> part.getKey() + " " + Units.time(time(part.getKey())))
                .collect(Collectors.joining(", ", name + ": ", ""));
    }
}
