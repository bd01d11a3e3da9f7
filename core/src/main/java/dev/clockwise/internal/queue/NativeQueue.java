package dev.clockwise.internal.queue;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.clockwise.error.ClException;
import dev.clockwise.internal.context.NativeContext;
import dev.clockwise.internal.context.Resource;
import dev.clockwise.internal.driver.ContextCalls.QueueFacts;
import dev.clockwise.internal.driver.DeviceSpec;
import dev.clockwise.internal.driver.Enqueuer;
import dev.clockwise.internal.driver.Handle;
import dev.clockwise.trace.CommandKind;
import dev.clockwise.trace.QueueInfo;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A driver's queue, and how far it is known to have got. Commands are numbered from 1 as the driver takes them. */
final class NativeQueue extends Resource {
    private static final int NAMES = 16;

    final QueueInfo info;
    final DeviceSpec device;
    final boolean keepsTimestamps;
    private final QueueHandles handles;
    private final Consumer<NativeQueue> whenFreed;
    private volatile boolean shared;

    @GuardedBy("context.lock")
    private final String[] recentNames = new String[NAMES];

    // Changed under the lock.
    private volatile long issued;
    private volatile long finished;

    @GuardedBy("context.lock")
    private long flushed;

    /** Takes over the handles. */
    NativeQueue(
            NativeContext context,
            QueueHandles handles,
            QueueFacts facts,
            String name,
            boolean internal,
            Consumer<NativeQueue> whenFreed) {
        super(context, null);
        this.info = new QueueInfo(id(), name, facts.device().info(), facts.inOrder(), internal);
        this.device = facts.device();
        this.keepsTimestamps = facts.timed();
        this.handles = handles;
        this.whenFreed = whenFreed;
    }

    /** Returns whether the application enqueues on it too, so that nothing can be assumed of what it holds. */
    boolean isShared() {
        return shared;
    }

    void markShared() {
        shared = true;
    }

    /** Returns the handle that takes every command from now on. */
    Handle.Queue handleToShare() {
        return use(() -> handles.settle(isIdle()));
    }

    /** Returns whether a new command here comes after those of {@code other} without being told to. */
    boolean isOrderedAfter(NativeQueue other) {
        return other == this && info.inOrder();
    }

    /** Returns whether commands end in the order in which they were counted. */
    boolean endsInOrder() {
        return info.inOrder() && !shared;
    }

    /** Returns whether the operation works, or is seen to fail, without an event of its own. */
    boolean trusts(Operation operation) {
        return operation.kind == CommandKind.FILL
                ? !device.quirks().fillsNeedEvents()
                : !device.quirks().hidesFailedLaunches() || operation.isProven(device);
    }

    boolean waitsForAll(Operation operation) {
        return info.inOrder() || operation.ordering != Operation.Ordering.FREE;
    }

    Handle.@Nullable Event enqueue(
            String name, Operation.OnDevice operation, List<Handle.Event> after, Tracking tracking) {
        synchronized (context.lock) {
            try {
                Handle.Queue handle = handles.forNext(tracking == Tracking.TIMESTAMPS, isIdle());
                Handle.Event event =
                        Enqueuer.enqueue(context.driver(), handle, after, tracking != Tracking.NONE, operation);
                count(name);
                return event;
            } catch (ClException e) {
                throw withCommandsInFlight(e.withMessage("Could not enqueue " + operation + ": " + e.getMessage()));
            }
        }
    }

    /** Returns the queue for a host thread to make a transfer on, which later commands wait for. */
    QueueTurn turn(boolean timed) {
        synchronized (context.lock) {
            Handle.Queue handle = isIdle() ? handles.forLoneCommand(timed) : handles.forNext(timed, false);
            return new QueueTurn(context.driver(), handle, device, endsInOrder(), shared, timed);
        }
    }

    /** Counts a command that the driver has taken, and returns its number. */
    long count(String name) {
        synchronized (context.lock) {
            long number = issued + 1;
            recentNames[(int) (number % NAMES)] = name;
            issued = number;
            return number;
        }
    }

    long issued() {
        return issued;
    }

    long unfinished() {
        return issued - finished;
    }

    boolean hasFinished(long sequence) {
        return finished >= sequence;
    }

    boolean isIdle() {
        return finished == issued;
    }

    void noteFinished(long sequence) {
        synchronized (context.lock) {
            finished = Math.max(finished, sequence);
        }
    }

    void flush() {
        synchronized (context.lock) {
            if (flushed < issued && !isIdle() && !context.isClosed()) {
                context.driver().contexts().flush(handles.current());
                flushed = issued;
            }
        }
    }

    /** Waits in the driver. The caller holds this resource, and not the lock. */
    void finish() {
        context.driver().contexts().finish(handles.current());
    }

    /** A driver reports a kernel's fault at some later call, so the suspects are all that had not been seen to end. */
    ClException withCommandsInFlight(ClException failure) {
        synchronized (context.lock) {
            long from = Math.max(finished, issued - NAMES);
            Set<String> names = new LinkedHashSet<>();
            for (long number = from + 1; number <= issued; number++) {
                names.add(recentNames[(int) (number % NAMES)]);
            }
            String more = from > finished ? " and " + (from - finished) + " earlier commands" : "";
            String suspects = ". In flight on " + this + ": " + String.join(", ", names) + more
                    + ". Run with -Dclockwise.debug=true to wait after each.";
            String where = " (on " + device.info().name() + ")";
            return failure.withMessage(failure.getMessage() + where + (isIdle() ? "" : suspects));
        }
    }

    @Override
    protected void free() {
        // Every command held it until its end.
        noteFinished(issued);
        whenFreed.accept(this);
        handles.release();
    }

    @Override
    protected boolean isListed() {
        return !info.internal();
    }

    @Override
    public String toString() {
        return info.name();
    }
}
