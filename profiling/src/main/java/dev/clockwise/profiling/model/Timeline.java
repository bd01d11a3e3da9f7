package dev.clockwise.profiling.model;

import dev.clockwise.trace.CommandKind;
import dev.clockwise.trace.Units;
import java.time.Duration;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * The first commands and host calls one by one, in nanoseconds of the host's clock since the profile began.
 *
 * @param omitted how many entries came after the limit was reached
 */
public record Timeline(List<Run> commands, List<HostCall> host, long omitted) {
    /** The most commands, and the most host calls, that a timeline keeps unless told otherwise. */
    public static final int DEFAULT_LIMIT = 100_000;

    /** One run of a command: when its thread enqueued it, and when the device started and ended it. */
    public record Run(
            String name,
            CommandKind kind,
            String device,
            String queue,
            String thread,
            long enqueued,
            long start,
            long end,
            boolean first) {
        @Override
        public String toString() {
            return describe(name, queue, start, end);
        }

        Run later(long nanos) {
            return new Run(name, kind, device, queue, thread, enqueued + nanos, start + nanos, end + nanos, first);
        }
    }

    /**
     * One call into Clockwise, or one named region.
     *
     * @param activity a word such as {@code enqueue} or {@code wait}, or {@code region}
     */
    public record HostCall(String name, String activity, String thread, long start, long end) {
        @Override
        public String toString() {
            return describe(name, thread, start, end);
        }

        HostCall later(long nanos) {
            return new HostCall(name, activity, thread, start + nanos, end + nanos);
        }
    }

    public Timeline {
        commands = List.copyOf(commands);
        host = List.copyOf(host);
    }

    private static String describe(String name, String where, long start, long end) {
        return name + " on " + where + ": " + Units.time(Duration.ofNanos(end - start)) + " at "
                + Units.time(Duration.ofNanos(start));
    }

    Timeline followedBy(Timeline other, long startNanos) {
        List<Run> runs = appended(commands, other.commands, run -> run.later(startNanos));
        List<HostCall> calls = appended(host, other.host, call -> call.later(startNanos));
        long given = (long) commands.size() + other.commands.size() + host.size() + other.host.size();
        return new Timeline(runs, calls, omitted + other.omitted + given - runs.size() - calls.size());
    }

    private static <T> List<T> appended(List<T> first, List<T> second, UnaryOperator<T> shift) {
        int limit = Math.max(DEFAULT_LIMIT, Math.max(first.size(), second.size()));
        return Stream.concat(first.stream(), second.stream().map(shift))
                .limit(limit)
                .toList();
    }

    @Override
    public String toString() {
        return commands.size() + " commands and " + host.size() + " host calls";
    }
}
