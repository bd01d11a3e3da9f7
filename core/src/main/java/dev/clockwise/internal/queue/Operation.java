package dev.clockwise.internal.queue;

import dev.clockwise.internal.context.Resource;
import dev.clockwise.internal.driver.DeviceSpec;
import dev.clockwise.internal.driver.Enqueuer;
import dev.clockwise.internal.memory.Mapping;
import dev.clockwise.trace.CommandInfo;
import dev.clockwise.trace.CommandKind;
import dev.clockwise.trace.Contents;
import java.lang.foreign.MemorySegment;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** What a command does, apart from its label and dependencies. Immutable, and already checked as far as it can be. */
public class Operation {
    /** A command that the application enqueued itself. */
    public static final Operation EXTERNAL = new Operation(CommandKind.EXTERNAL, 0, Ordering.FREE);

    /** How an operation relates to the others on an out-of-order queue. */
    public enum Ordering {
        FREE,
        AFTER_ALL,
        BARRIER
    }

    protected final CommandKind kind;
    protected final long bytes;
    final Ordering ordering;

    /** What must be open when it is enqueued, and stay allocated until the driver has it. */
    protected final Resource[] resources;

    private Operation(CommandKind kind, long bytes, Ordering ordering, Resource... resources) {
        this.kind = kind;
        this.bytes = bytes;
        this.ordering = ordering;
        this.resources = resources;
    }

    protected String defaultName() {
        return kind.name().toLowerCase(Locale.ROOT);
    }

    protected CommandInfo describe(String name) {
        return new CommandInfo(kind, name, null, null, 0, bytes, 0);
    }

    /** Throws if it cannot run on this device now. */
    protected void check(DeviceSpec device) {}

    /** Returns true the first time that it is asked for a kernel, shape and device. */
    protected boolean claimFirst(DeviceSpec device) {
        return false;
    }

    /** Returns false while the driver may have yet to compile and load code for it, which can fail. */
    protected boolean isProven(DeviceSpec device) {
        return true;
    }

    /** Takes note that it has run well. */
    protected void markProven(DeviceSpec device) {}

    /** Returns the host memory that must stay until it has ended. The driver keeps device memory by itself. */
    protected @Nullable Mapping borrowed() {
        return null;
    }

    @Override
    public String toString() {
        return defaultName();
    }

    /** Is one call to the driver that does not wait. Over nothing, which drivers do not treat alike, that is a marker. */
    public abstract static class OnDevice extends Operation implements Enqueuer.Enqueueable {
        protected OnDevice(CommandKind kind, long bytes, Ordering ordering, Resource... resources) {
            super(kind, bytes, ordering, resources);
        }
    }

    /** Takes a host thread until it has ended: the caller's if it blocks, and else the queue's own. */
    public abstract static class OnHost extends Operation {
        protected OnHost(CommandKind kind, long bytes, Ordering ordering, Resource... resources) {
            super(kind, bytes, ordering, resources);
        }

        /** Returns whether it may start while earlier commands of an in-order queue are still running. */
        protected boolean canQueueBehind() {
            return false;
        }

        /** Returns the scope of its host data, if only the caller's thread can reach that. */
        protected MemorySegment.@Nullable Scope confinement() {
            return null;
        }

        /** Returns the host data that it has moved. */
        protected @Nullable Contents contents() {
            return null;
        }

        protected abstract void run(QueueTurn turn);
    }
}
