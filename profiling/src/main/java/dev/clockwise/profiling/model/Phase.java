package dev.clockwise.profiling.model;

import dev.clockwise.trace.CommandKind;
import java.util.List;

/**
 * What went on in one slice of a run, from its first activity to its last, in nanoseconds since the run began.
 *
 * @param threads without the time in the application's own code
 */
public record Phase(long startNanos, long endNanos, List<Share> commands, List<ThreadAccount> threads) {
    /** The part of a row of commands that fell into a phase: how many were enqueued, and how long any ran. */
    public record Share(String name, CommandKind kind, String queue, long count, long nanos) {}

    public Phase {
        commands = List.copyOf(commands);
        threads = List.copyOf(threads);
    }

    Phase later(long nanos) {
        return new Phase(startNanos + nanos, endNanos + nanos, commands, threads);
    }
}
