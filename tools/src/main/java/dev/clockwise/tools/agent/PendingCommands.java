package dev.clockwise.tools.agent;

import dev.clockwise.trace.CommandInfo;
import dev.clockwise.trace.CommandRecord;
import dev.clockwise.trace.Contents;
import dev.clockwise.trace.QueueInfo;
import dev.clockwise.trace.Timing;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.function.BiConsumer;
import org.jocl.CL;
import org.jspecify.annotations.Nullable;

/** Holds the events of commands until they end, then copies their timestamps and releases them. */
final class PendingCommands {
    private static final int FEW = 256;

    private final IdentityHashMap<QueueInfo, Deque<Pending>> byQueue = new IdentityHashMap<>();
    private final long scratch = Native.reserve(Long.BYTES);

    /** The events that both the agent and the program hold. Hooks read it, so it is replaced whole. */
    private volatile long[] shared = {};

    record Pending(
            DispatchTable driver,
            long event,
            boolean isShared,
            CommandInfo command,
            QueueInfo queue,
            Thread thread,
            String site,
            long issueStart,
            long issueEnd,
            boolean blocked,
            boolean first,
            @Nullable Contents contents) {}

    void add(Pending command) {
        byQueue.computeIfAbsent(command.queue, _ -> new ArrayDeque<>()).add(command);
    }

    /** Returns whether the agent held one of the program's events at the last {@link #listShared}. */
    boolean holds(long event) {
        return Arrays.binarySearch(shared, event) >= 0;
    }

    /** Unless it is thorough, it asks a few commands of an out-of-order queue at a time, in turn. */
    void collect(boolean thorough, BiConsumer<Pending, CommandRecord> ended) {
        byQueue.values().removeIf(commands -> {
            int unfinished = 0;
            for (int left = commands.size(); left > 0 && (thorough || unfinished < FEW); left--) {
                Pending command = commands.getFirst();
                int status = (int) command.driver.number(
                        Hooked.EVENT_INFO.slot, command.event, CL.CL_EVENT_COMMAND_EXECUTION_STATUS, scratch);
                if (status <= CL.CL_COMPLETE) {
                    commands.removeFirst();
                    ended.accept(command, release(command, status != CL.CL_COMPLETE));
                } else if (command.queue.inOrder()) {
                    break;
                } else {
                    commands.addLast(commands.removeFirst());
                    unfinished++;
                }
            }
            return commands.isEmpty();
        });
    }

    /** Brings {@link #holds} up to date. */
    void listShared() {
        shared = byQueue.values().stream()
                .flatMap(Deque::stream)
                .filter(Pending::isShared)
                .mapToLong(Pending::event)
                .sorted()
                .toArray();
    }

    private CommandRecord release(Pending command, boolean failed) {
        long observed = command.blocked ? command.issueEnd : System.nanoTime();
        Timing timing = new Timing(
                stamp(command, CL.CL_PROFILING_COMMAND_QUEUED),
                stamp(command, CL.CL_PROFILING_COMMAND_SUBMIT),
                stamp(command, CL.CL_PROFILING_COMMAND_START),
                stamp(command, CL.CL_PROFILING_COMMAND_END));
        command.driver.call(Hooked.RELEASE_EVENT, command.event);
        return new CommandRecord(
                command.command,
                command.queue,
                command.thread.threadId(),
                command.issueStart,
                command.issueEnd,
                observed,
                command.first,
                failed,
                false,
                command.contents,
                failed || timing.ended() == 0 ? null : timing);
    }

    private long stamp(Pending command, int name) {
        return command.driver.number(Hooked.EVENT_PROFILING_INFO.slot, command.event, name, scratch);
    }
}
