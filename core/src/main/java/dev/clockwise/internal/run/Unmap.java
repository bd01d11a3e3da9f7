package dev.clockwise.internal.run;

import dev.clockwise.error.ClException;
import dev.clockwise.internal.driver.Codes;
import dev.clockwise.internal.driver.Enqueuer;
import dev.clockwise.trace.CommandInfo;
import dev.clockwise.trace.CommandKind;
import java.nio.ByteBuffer;
import java.util.concurrent.locks.LockSupport;

/** Ends a {@link Mapping}. */
final class Unmap implements Operation.OnDevice {
    private static final int MOST_REFUSALS = 1000;
    private static final long PAUSE_NANOS = 1_000_000;

    private final Memory memory;
    private final ByteBuffer bytes;

    Unmap(Memory memory, ByteBuffer bytes) {
        this.memory = memory;
        this.bytes = bytes;
    }

    @Override
    public Resource[] resources() {
        return new Resource[0];
    }

    @Override
    public String defaultName() {
        return "unmap";
    }

    @Override
    public CommandInfo describe(String name) {
        return new CommandInfo(CommandKind.UNMAP, name, null, null, 0, bytes.capacity());
    }

    /** Intel's CPU runtime loses count of mappings that start together, and refuses an unmap while theirs are pending. */
    @Override
    public void enqueue(Enqueuer enqueuer) {
        for (int refusals = 0; true; refusals++) {
            try {
                enqueuer.unmap(memory.mappedThrough().handle(), bytes);
                return;
            } catch (ClException e) {
                if (e.code() != Codes.INVALID_VALUE || refusals == MOST_REFUSALS) {
                    throw e;
                }
                memory.fences().finishQueues();
                // That leaves out a shared queue, which may be waiting for this very thread.
                LockSupport.parkNanos(PAUSE_NANOS);
            }
        }
    }

    @Override
    public String toString() {
        return "the unmap of " + memory;
    }
}
