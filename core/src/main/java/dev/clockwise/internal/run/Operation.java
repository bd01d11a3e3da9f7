package dev.clockwise.internal.run;

import dev.clockwise.internal.driver.DeviceSpec;
import dev.clockwise.internal.driver.Enqueuer;
import dev.clockwise.internal.transfer.Route;
import dev.clockwise.trace.CommandInfo;
import dev.clockwise.trace.Contents;
import dev.clockwise.trace.Timing;
import org.jspecify.annotations.Nullable;

/** What a command does, apart from its label and dependencies. Immutable, and already checked as far as it can be. */
public interface Operation {
    /** How an operation relates to the others on an out-of-order queue. */
    enum Ordering {
        FREE,
        AFTER_ALL,
        BARRIER
    }

    /** Returns what must be open when it is enqueued, and stay allocated until the driver has it. */
    Resource[] resources();

    String defaultName();

    CommandInfo describe(String name);

    /** Throws if it cannot run on this device now. */
    default void check(DeviceSpec device) {}

    /** Returns true the first time that it is asked for a kernel, shape and device. */
    default boolean claimFirst(DeviceSpec device) {
        return false;
    }

    /** Returns it as one call to the driver, for an in-order queue that nobody asks for its event, or null if it cannot be. */
    default @Nullable OnDevice unwatched() {
        return this instanceof OnDevice call ? call : null;
    }

    default boolean allowsMappedMemory() {
        return false;
    }

    default Ordering ordering() {
        return Ordering.FREE;
    }

    /** Is one call to the driver that does not wait. */
    interface OnDevice extends Operation {
        void enqueue(Enqueuer enqueuer);

        /** Returns whether the driver uses host memory until it has ended. */
        default boolean borrowsHostMemory() {
            return false;
        }

        /** Returns the host memory that must stay allocated until it has ended. The driver keeps device memory by itself. */
        default @Nullable Resource pinned() {
            return null;
        }

        default boolean fillsDirectBuffer() {
            return false;
        }
    }

    /** Takes a host thread until it has ended: the caller's if it blocks, and else the queue's own. */
    interface OnHost extends Operation {
        /** Returns whether it may start while earlier commands of an in-order queue are still running. */
        boolean canQueueBehind();

        /** Returns whether it reads a direct buffer, which an earlier command may have yet to fill. */
        default boolean readsDirectBuffer() {
            return false;
        }

        /** Returns the host data that it has moved. */
        default @Nullable Contents contents() {
            return null;
        }

        /** Called without the lock. */
        @Nullable
        Timing run(Route route);
    }
}
