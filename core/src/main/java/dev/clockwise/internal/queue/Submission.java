package dev.clockwise.internal.queue;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.clockwise.error.ClException;
import dev.clockwise.internal.context.Listeners;
import dev.clockwise.internal.context.Resource;
import dev.clockwise.internal.driver.Handle;
import dev.clockwise.internal.memory.Fence;
import dev.clockwise.internal.memory.Mapping;
import dev.clockwise.internal.util.Polling;
import dev.clockwise.trace.CommandRecord;
import dev.clockwise.trace.QueueInfo;
import dev.clockwise.trace.Timing;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One run of a command. Once it has ended it keeps only its result, so that a chain of events holds no memory. */
public final class Submission extends Completion implements Fence {
    final IssuedCommands issued;
    final NativeQueue queue;
    final Origin origin;
    final Thread thread = Thread.currentThread();

    /** Reached when the driver has it or it has ended, which is when the commands behind it may follow. */
    final Milestone leftHost;

    /** Null unless it is held. */
    volatile @Nullable Blockers blockers;

    private final Tracking tracking;
    private final Listeners.Audience audience;
    private final boolean unproven;
    private volatile State state;
    private @Nullable Timing timing;

    @GuardedBy("context.lock")
    private int eventUsers;

    /** An in-order queue that has been put behind it, and so need not be again. */
    private volatile @Nullable NativeQueue follower;

    /** Who wants the command run. */
    enum Origin {
        APPLICATION,
        /** The application, which waits for it and hears of its own failure at once. */
        BLOCKING_CALL,
        /** Clockwise, for its own ends. Such a command runs whatever has failed before it. */
        LIBRARY
    }

    private sealed interface State {
        default List<Completion> prerequisites() {
            return List.of();
        }
    }

    /** On the host: waiting for its turn, or being carried out there. It keeps its resources from being freed. */
    private record Accepted(CommandSpec spec, List<Completion> prerequisites) implements State {}

    /** With the driver, which keeps device memory by itself. The host times are 0 unless a listener wants them. */
    private record Issued(
            CommandSpec spec, List<Completion> prerequisites, Handle.Event event, long sequence, long start, long end)
            implements State {}

    /** Its event stays until no thread is asking the driver about it. */
    private record Ended(Handle.@Nullable Event event) implements State {}

    Submission(
            IssuedCommands issued,
            CommandSpec spec,
            List<Completion> prerequisites,
            Tracking tracking,
            Origin origin,
            Listeners.Audience audience) {
        super(issued.poller, spec.name());
        this.issued = issued;
        this.queue = issued.queue;
        this.origin = origin;
        this.leftHost = new Milestone(context);
        this.tracking = tracking;
        this.audience = audience;
        this.unproven = !queue.trusts(spec.operation());
        this.state = new Accepted(spec, prerequisites);
        queue.hold();
        issued.countUnproven(unproven ? 1 : 0);
        for (Resource resource : spec.operation().resources) {
            resource.hold();
        }
        Mapping borrowed = spec.operation().borrowed();
        if (borrowed != null) {
            borrowed.hold();
            borrowed.lendTo(this);
        }
    }

    /** It has not ended. */
    private CommandSpec spec() {
        return state instanceof Accepted accepted ? accepted.spec : ((Issued) state).spec;
    }

    Operation operation() {
        return spec().operation();
    }

    /** Returns what must end before it starts, apart from what its queue's own order sees to. */
    List<Completion> prerequisites() {
        return state.prerequisites();
    }

    /** Returns its number among the commands that the driver took, or 0 if it is not with the driver. */
    long sequence() {
        return state instanceof Issued running ? running.sequence : 0;
    }

    Handle.Event event() {
        return ((Issued) state).event;
    }

    /** Returns what the caller or a listener wants to learn. */
    Tracking tracking() {
        return audience.isEmpty() ? tracking : Tracking.TIMESTAMPS;
    }

    boolean isTimed() {
        return tracking() == Tracking.TIMESTAMPS && queue.keepsTimestamps;
    }

    /** Returns whether it may fail with only its own event to show that. */
    boolean isUnproven() {
        return unproven;
    }

    /** Returns the host's time, or 0 if no listener wants it. */
    long clock() {
        return audience.isEmpty() ? 0 : System.nanoTime();
    }

    /** Takes note that the driver has it, from a call that began at {@code start}. */
    void markIssued(Handle.Event event, long sequence, long start) {
        Accepted accepted = (Accepted) state;
        state = new Issued(accepted.spec, accepted.prerequisites, event, sequence, start, clock());
        dropResources(accepted.spec);
        leftHost.reach();
    }

    private static void dropResources(CommandSpec spec) {
        for (Resource resource : spec.operation().resources) {
            resource.drop();
        }
    }

    /** What became of a command. {@code start} and {@code observed} are host times, or 0 for the present. */
    record Outcome(
            @Nullable ClException failure,
            boolean itself,
            @Nullable Timing timing,
            long start,
            long observed) {
        static Outcome failed(ClException failure, boolean itself) {
            return new Outcome(failure, itself, null, 0, 0);
        }
    }

    /** Ends it, with the lock held. */
    void finish(Outcome outcome) {
        State before = state;
        CommandSpec spec = spec();
        timing = outcome.timing;
        if (!audience.isEmpty()) {
            audience.tellFinished(record(before, outcome));
        }
        state = new Ended(before instanceof Issued running ? running.event : null);
        if (before instanceof Accepted) {
            dropResources(spec);
        }
        Mapping borrowed = spec.operation().borrowed();
        if (borrowed != null) {
            borrowed.drop();
        }
        if (unproven) {
            issued.countUnproven(-1);
            if (outcome.failure == null) {
                spec.operation().markProven(queue.device);
            }
        }
        end(outcome.failure, outcome.itself);
        leftHost.reach();
        queue.drop();
    }

    private CommandRecord record(State before, Outcome outcome) {
        long now = outcome.observed != 0 ? outcome.observed : System.nanoTime();
        long start = before instanceof Issued running ? running.start : outcome.start != 0 ? outcome.start : now;
        Operation.OnHost onHost = operation() instanceof Operation.OnHost host ? host : null;
        return new CommandRecord(
                spec().info(),
                queue.info,
                thread.threadId(),
                start,
                before instanceof Issued running ? running.end : now,
                now,
                audience.first(),
                outcome.failure != null,
                onHost != null,
                outcome.failure == null && onHost != null ? onHost.contents() : null,
                outcome.timing);
    }

    /** Keeps its event for a call without the lock, until {@link #returnEvent}. Returns null if it has ended. */
    Handle.@Nullable Event borrowEvent() {
        synchronized (context.lock) {
            if (!(state instanceof Issued running)) {
                return null;
            }
            eventUsers++;
            return running.event;
        }
    }

    void returnEvent() {
        synchronized (context.lock) {
            eventUsers--;
        }
    }

    /** Releases its event, if it has ended and no thread is using that. */
    void releaseEvent() {
        synchronized (context.lock) {
            if (eventUsers == 0 && state instanceof Ended last && last.event != null) {
                context.driver().release(last.event);
            }
        }
    }

    /** Returns whether a new command on that queue comes after it without being told to. */
    boolean isAheadOf(NativeQueue other) {
        return other.isOrderedAfter(queue) || other == follower;
    }

    void noteFollower(NativeQueue other) {
        if (other.info.inOrder()) {
            follower = other;
        }
    }

    @Override
    public boolean hasFailed() {
        return failure() != null;
    }

    @Override
    QueueInfo queueInfo() {
        return queue.info;
    }

    @Override
    void look() {
        if (state instanceof Issued) {
            issued.look(this);
        }
    }

    @Override
    void waitOnce(Deadline deadline) {
        if (!leftHost.await(deadline) || hasEnded()) {
            return;
        }
        if (deadline.allowsWaitInDriver(queue.device)) {
            issued.await(this);
            return;
        }
        // Looking for itself at first spares a short command the way through the poller's thread.
        long start = System.nanoTime();
        for (look(); !hasEnded() && !deadline.isOver(); look()) {
            if (System.nanoTime() - start > Polling.EAGER_NANOS) {
                poller.watch(this);
                ended.await(deadline);
                return;
            }
            Polling.giveWay();
        }
    }

    @Override
    public Timing timing() {
        if (tracking != Tracking.TIMESTAMPS) {
            throw new IllegalStateException(
                    "Cannot time " + name + ": it was given to submitUntimed. Use submit instead.");
        }
        await();
        if (timing == null || !queue.device.timebase().hasClock()) {
            throw new IllegalStateException("Cannot time " + name + ": "
                    + (timing == null
                            ? "its queue was made without CL_QUEUE_PROFILING_ENABLE"
                            : "the driver of " + queue.info.device() + " has no clock. Use a newer one."));
        }
        return timing;
    }

    @Override
    public String toString() {
        return hasEnded() && timing != null && timing.ended() != 0 ? name + ": " + timing : super.toString();
    }
}
