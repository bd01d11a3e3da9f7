package dev.clockwise.internal.queue;

import dev.clockwise.internal.context.Resource;
import dev.clockwise.internal.driver.DeviceSpec;
import dev.clockwise.internal.driver.Enqueuer;
import dev.clockwise.internal.memory.Mapping;
import dev.clockwise.trace.CommandInfo;
import dev.clockwise.trace.Contents;
import java.lang.foreign.MemorySegment;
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

    /** Returns false while the driver may have yet to compile and load code for it, which can fail. */
    default boolean isProven(DeviceSpec device) {
        return true;
    }

    /** Takes note that it has run well. */
    default void markProven(DeviceSpec device) {}

    /** Returns the host memory that must stay until it has ended. The driver keeps device memory by itself. */
    default @Nullable Mapping borrowed() {
        return null;
    }

    default boolean allowsMappedMemory() {
        return false;
    }

    default Ordering ordering() {
        return Ordering.FREE;
    }

    /** Is one call to the driver that does not wait. */
    interface OnDevice extends Operation, Enqueuer.Enqueueable {}

    /** Takes a host thread until it has ended: the caller's if it blocks, and else the queue's own. */
    interface OnHost extends Operation {
        /** Returns whether it may start while earlier commands of an in-order queue are still running. */
        boolean canQueueBehind();

        /** Returns the scope of its host data, if only the caller's thread can reach that. */
        default MemorySegment.@Nullable Scope confinement() {
            return null;
        }

        /** Returns the host data that it has moved. */
        default @Nullable Contents contents() {
            return null;
        }

        void run(QueueTurn turn);
    }
}
