package dev.clockwise.internal.transfer;

import dev.clockwise.internal.context.Resource;
import dev.clockwise.internal.data.HostContents;
import dev.clockwise.internal.data.HostData;
import dev.clockwise.internal.driver.Block;
import dev.clockwise.internal.driver.DeviceSpec;
import dev.clockwise.internal.memory.Allocation;
import dev.clockwise.internal.queue.Operation;
import dev.clockwise.internal.queue.QueueTurn;
import dev.clockwise.trace.CommandInfo;
import dev.clockwise.trace.CommandKind;
import dev.clockwise.trace.Contents;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** A transfer from or to ordinary host memory, which a host thread sees through. */
public final class HostTransfer implements Operation.OnHost {
    private final Transfers transfers;
    private final CommandKind kind;
    private final Allocation memory;
    private final Block block;
    private final HostData host;
    private final Ordering ordering;
    private final Resource[] resources;

    /** A blocking transfer comes after all earlier commands even on an out-of-order queue. */
    public HostTransfer(
            Transfers transfers, CommandKind kind, boolean blocking, Allocation memory, Block block, HostData host) {
        this.transfers = transfers;
        this.kind = kind;
        this.memory = memory;
        this.block = block;
        this.host = host;
        this.ordering = blocking ? Ordering.AFTER_ALL : Ordering.FREE;
        this.resources = new Resource[] {memory};
    }

    @Override
    public Resource[] resources() {
        return resources;
    }

    @Override
    public String defaultName() {
        return kind == CommandKind.READ ? "read" : kind == CommandKind.WRITE ? "write" : "fill";
    }

    @Override
    public CommandInfo describe(String name) {
        return new CommandInfo(kind, name, null, null, 0, block.bytes());
    }

    @Override
    public void check(DeviceSpec device) {
        host.requireAccessible();
    }

    @Override
    public MemorySegment.@Nullable Scope confinement() {
        return host.confinement();
    }

    @Override
    public @Nullable Contents contents() {
        return kind == CommandKind.FILL
                ? null
                : new HostContents(host, block.elementBytes(), memory.context().salt());
    }

    @Override
    public Ordering ordering() {
        return ordering;
    }

    /** A write takes its data at once, and a download ahead of it may have yet to fill native memory. */
    @Override
    public boolean canQueueBehind() {
        return block.bytes() > 0
                && block.bytes() <= TransferPath.MOST_STAGED_BYTES
                && (kind == CommandKind.READ || !host.isNative());
    }

    @Override
    public void run(QueueTurn turn) {
        host.requireAccessible();
        if (block.bytes() == 0) {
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
