package dev.clockwise.internal.transfer;

import dev.clockwise.internal.data.HostContents;
import dev.clockwise.internal.data.HostData;
import dev.clockwise.internal.driver.Block;
import dev.clockwise.internal.driver.DeviceSpec;
import dev.clockwise.internal.memory.Allocation;
import dev.clockwise.internal.queue.Operation;
import dev.clockwise.internal.queue.QueueTurn;
import dev.clockwise.trace.CommandKind;
import dev.clockwise.trace.Contents;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** A transfer from or to ordinary host memory, which a host thread sees through. */
public final class HostTransfer extends Operation.OnHost {
    private final Transfers transfers;
    private final Allocation memory;
    private final Block block;
    private final HostData host;

    /** A blocking transfer comes after all earlier commands even on an out-of-order queue. */
    public HostTransfer(
            Transfers transfers, CommandKind kind, boolean blocking, Allocation memory, Block block, HostData host) {
        super(kind, block.bytes(), blocking ? Ordering.AFTER_ALL : Ordering.FREE, memory);
        this.transfers = transfers;
        this.memory = memory;
        this.block = block;
        this.host = host;
    }

    @Override
    protected void check(DeviceSpec device) {
        host.requireAccessible();
    }

    @Override
    protected MemorySegment.@Nullable Scope confinement() {
        return host.confinement();
    }

    @Override
    protected @Nullable Contents contents() {
        return kind == CommandKind.FILL
                ? null
                : new HostContents(host, block.elementBytes(), memory.context().salt());
    }

    /** A write takes its data at once, and a download ahead of it may have yet to fill native memory. */
    @Override
    protected boolean canQueueBehind() {
        return bytes > 0 && bytes <= TransferPath.MOST_STAGED_BYTES && (kind == CommandKind.READ || !host.isNative());
    }

    @Override
    protected void run(QueueTurn turn) {
        host.requireAccessible();
        if (bytes == 0) {
            turn.runNothing();
        } else {
            transfers.run(turn, new Transfer(kind != CommandKind.READ, memory.handle(), block, host));
        }
    }

    @Override
    public String toString() {
        return defaultName() + " of " + memory;
    }
}
