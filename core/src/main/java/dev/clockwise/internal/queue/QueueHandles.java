package dev.clockwise.internal.queue;

import static java.util.Objects.requireNonNull;

import dev.clockwise.internal.context.NativeContext;
import dev.clockwise.internal.driver.ContextCalls.QueueFacts;
import dev.clockwise.internal.driver.DeviceSpec;
import dev.clockwise.internal.driver.Driver;
import dev.clockwise.internal.driver.Enqueuer;
import dev.clockwise.internal.driver.Handle;
import dev.clockwise.internal.util.Failures;
import java.util.List;

/**
 * The one or two driver's queues that stand for one queue. On a queue that can give timestamps, NVIDIA's driver takes twice as long for a
 * small transfer, whether or not they are read. So an in-order queue has one with them and one without, and moves between the two. It is used under the context's lock.
 */
final class QueueHandles {
    /** Moving to timestamps behind unfinished work costs about two commands, so the way back waits for many that wanted none. */
    private static final int UNTIMED_RUN = 64;

    private final Driver driver;
    private final List<Handle.Queue> owned;
    private final Handle.Queue timed;
    private Handle.Queue untimed;
    /** Finishing this one finishes all commands. Threads that wait read it without the lock. */
    private volatile Handle.Queue current;

    private long untimedRun;

    private QueueHandles(Driver driver, List<Handle.Queue> untimedFirst) {
        this.driver = driver;
        this.owned = untimedFirst;
        this.untimed = untimedFirst.get(0);
        this.timed = untimedFirst.get(untimedFirst.size() - 1);
        this.current = untimed;
    }

    static QueueHandles only(Driver driver, Handle.Queue handle) {
        return new QueueHandles(driver, List.of(handle));
    }

    static QueueHandles create(NativeContext context, DeviceSpec device, boolean inOrder) {
        Driver driver = context.driver();
        // Running in order is one of the things that an out-of-order queue may do.
        Handle.Queue timed = driver.contexts()
                .createQueue(context.handle(), new QueueFacts(device, inOrder || !device.outOfOrderQueues(), true));
        // On an out-of-order queue, a move would put all later commands behind all earlier ones.
        if (!inOrder || !device.quirks().slowTimestamps()) {
            return only(driver, timed);
        }
        Handle.Queue untimed = Failures.orUndo(
                () -> driver.contexts().createQueue(context.handle(), new QueueFacts(device, true, false)),
                () -> driver.release(timed));
        return new QueueHandles(driver, List.of(untimed, timed));
    }

    Handle.Queue current() {
        return current;
    }

    /** Returns the one for a command that has nothing unfinished before it, and that ends before the next is given. */
    Handle.Queue forLoneCommand(boolean wantsTimestamps) {
        return wantsTimestamps ? timed : untimed;
    }

    /** Returns the one for the next command, with all earlier commands ahead of it. */
    Handle.Queue forNext(boolean wantsTimestamps, boolean idle) {
        if (wantsTimestamps) {
            untimedRun = 0;
            if (current != timed) {
                moveToTimed(idle);
            }
        } else if (current != untimed && ++untimedRun > UNTIMED_RUN && idle) {
            current = untimed;
        }
        return current;
    }

    /** Returns the one with timestamps, which takes every command from now on. */
    Handle.Queue settle(boolean idle) {
        untimed = forNext(true, idle);
        return timed;
    }

    private void moveToTimed(boolean idle) {
        if (!idle) {
            Handle.Event earlier = requireNonNull(Enqueuer.enqueue(driver, untimed, List.of(), true, Marker.MARKER));
            try {
                driver.contexts().flush(untimed);
                Enqueuer.enqueue(driver, timed, List.of(earlier), false, Marker.BARRIER);
            } finally {
                driver.release(earlier);
            }
        }
        current = timed;
    }

    void release() {
        Failures failures = new Failures();
        for (Handle.Queue handle : owned) {
            failures.attempt(() -> driver.release(handle));
        }
        failures.throwFirst();
    }
}
