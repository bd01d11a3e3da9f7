package dev.clockwise.internal.queue;

import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.clockwise.error.ClException;
import dev.clockwise.error.OutOfDeviceMemoryException;
import dev.clockwise.internal.context.Listeners.Audience;
import dev.clockwise.internal.context.NativeContext;
import dev.clockwise.internal.context.Resource;
import dev.clockwise.internal.driver.Codes;
import dev.clockwise.internal.driver.Handle;
import dev.clockwise.internal.memory.Allocation;
import dev.clockwise.internal.memory.Allocator;
import dev.clockwise.internal.memory.Fence;
import dev.clockwise.internal.queue.Submission.Origin;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Hands one queue's commands to the driver, each behind all that it depends on. */
final class Dispatcher {
    private static final CommandSpec MARKER = new CommandSpec(Marker.MARKER);

    final NativeQueue queue;
    final IssuedCommands issued;
    final Allocator allocator;
    private final NativeContext context;
    private final QueueFailure failure;

    @GuardedBy("context.lock")
    private @Nullable Submission lastMarker;

    Dispatcher(IssuedCommands issued, Allocator allocator) {
        this.queue = issued.queue;
        this.context = queue.context();
        this.issued = issued;
        this.failure = issued.failure;
        this.allocator = allocator;
    }

    /** Returns what must end before the command starts: its dependencies, and the fences that this queue is not behind anyway. */
    List<Completion> prerequisites(CommandSpec spec) {
        List<Completion> all = spec.after();
        for (Resource resource : spec.operation().resources) {
            List<Fence> fences = resource instanceof Allocation memory ? memory.fences() : List.of();
            for (int i = 0; i < fences.size(); i++) {
                Fence fence = fences.get(i);
                if (fence instanceof QueuePosition position && queue.isOrderedAfter(position.queue())) {
                    continue;
                }
                Submission work = workOf(fence);
                if (work.hasFailed() || !work.isAheadOf(queue)) {
                    all = all instanceof ArrayList ? all : new ArrayList<>(all);
                    all.add(work);
                }
            }
        }
        return all;
    }

    /** Returns the command to wait for, of a fence that has not ended. */
    static Submission workOf(Fence fence) {
        return fence instanceof QueuePosition position ? position.marker() : (Submission) fence;
    }

    /** Issues a command all of whose prerequisites have left the host, or fails it if one of them has failed. Called with the lock held. */
    void dispatch(Submission command) {
        ClException inherited = failure.inheritedBy(command, Long.MAX_VALUE);
        if (inherited != null) {
            failure.fail(command, inherited, false);
            return;
        }
        List<Submission> elsewhere = new ArrayList<>();
        List<Handle.Event> waitList = new ArrayList<>();
        for (Completion prerequisite : command.prerequisites()) {
            if (prerequisite instanceof Submission other && !other.hasEnded() && !queue.isOrderedAfter(other.queue)) {
                if (other.queue != queue) {
                    other.queue.flush();
                }
                elsewhere.add(other);
                waitList.add(other.event());
            }
        }
        // An event is how a prerequisite's failure is inherited, and how a closed queue learns that it may go.
        boolean needsEvent = !waitList.isEmpty() || queue.isClosed() || issued.needsCheckpoint();
        Tracking tracking =
                needsEvent && command.tracking() == Tracking.NONE ? Tracking.COMPLETION : command.tracking();
        long start = command.clock();
        Handle.Event event = enqueue(command.name, (Operation.OnDevice) command.operation(), waitList, tracking);
        for (Submission other : elsewhere) {
            other.noteFollower(queue);
        }
        if (event == null) {
            // Nobody can ask about it.
            command.finish(new Submission.Outcome(null, false, null, 0, 0));
        } else {
            track(command, event, start);
        }
    }

    /** Takes a command as the latest that the driver was given. */
    void track(Submission command, Handle.Event event, long start) {
        issued.add(command);
        command.markIssued(event, queue.issued(), start);
        if (queue.isClosed()) {
            issued.poller.watch(command);
        }
    }

    Handle.@Nullable Event enqueue(
            String name, Operation.OnDevice operation, List<Handle.Event> waitList, Tracking tracking) {
        Handle.Event event;
        try {
            event = queue.enqueue(name, operation, waitList, tracking);
        } catch (OutOfDeviceMemoryException e) {
            // Some drivers allocate a buffer only at its first use.
            if (!allocator.freeSpares()) {
                throw e;
            }
            event = queue.enqueue(name, operation, waitList, tracking);
        }
        for (Resource resource : operation.resources) {
            if (resource instanceof Allocation memory && memory.isScratch()) {
                memory.noteUse(new QueuePosition(this, queue.issued()));
            }
        }
        return event;
    }

    /** Returns a marker behind all that the driver has been given, and ahead of all that is held. */
    Submission marker() {
        synchronized (context.lock) {
            if (lastMarker == null || lastMarker.sequence() != queue.issued() || queue.isShared()) {
                Handle.Event event =
                        requireNonNull(enqueue(MARKER.name(), Marker.MARKER, List.of(), Tracking.COMPLETION));
                lastMarker =
                        new Submission(issued, MARKER, List.of(), Tracking.COMPLETION, Origin.LIBRARY, Audience.NOBODY);
                track(lastMarker, event, 0);
                issued.flushQuietly();
            }
            return lastMarker;
        }
    }

    /** Waits for all that the driver has been given, and collects it. Returns false if the deadline came first. */
    boolean drain(Deadline deadline) {
        long ahead;
        Submission marker;
        synchronized (context.lock) {
            if (context.hasStopped() || (queue.isIdle() && !queue.isShared()) || !queue.holdUnlessFreed()) {
                return true;
            }
            try {
                marker = deadline.allowsWaitInDriver(queue.device) ? null : marker();
            } catch (ClException e) {
                queue.drop();
                throw e;
            }
            ahead = queue.issued();
        }
        boolean inTime = marker == null || marker.join(deadline);
        if (inTime) {
            context.unlessClosed(() -> {
                issued.settleThrough(ahead, marker == null ? Codes.failureOfWait(queue::finish) : null);
                return true;
            });
        }
        queue.drop();
        return inTime;
    }
}
