package dev.clockwise.internal.run;

import dev.clockwise.internal.data.HostContents;
import dev.clockwise.internal.data.HostData;
import dev.clockwise.internal.driver.Block;
import dev.clockwise.internal.driver.Enqueuer;
import dev.clockwise.internal.transfer.Route;
import dev.clockwise.internal.transfer.Transfer;
import dev.clockwise.internal.transfer.Transfers;
import dev.clockwise.trace.CommandInfo;
import dev.clockwise.trace.CommandKind;
import dev.clockwise.trace.Contents;
import dev.clockwise.trace.Timing;
import org.jspecify.annotations.Nullable;

/** A transfer from or to ordinary host memory, which a host thread sees through. */
public final class HostTransfer implements Operation.OnHost {
    private final CommandKind kind;
    private final Memory memory;
    private final Block block;
    private final HostData host;
    private final Ordering ordering;
    private final Resource[] resources;

    private HostTransfer(CommandKind kind, Memory memory, Block block, HostData host, Ordering ordering) {
        this.kind = kind;
        this.memory = memory;
        this.block = block;
        this.host = host;
        this.ordering = ordering;
        this.resources = new Resource[] {memory};
    }

    /** A blocking transfer comes after all earlier commands even on an out-of-order queue. */
    public static HostTransfer of(boolean toDevice, boolean blocking, Memory memory, Block block, HostData host) {
        return new HostTransfer(
                toDevice ? CommandKind.WRITE : CommandKind.READ,
                memory,
                block,
                host,
                blocking ? Ordering.AFTER_ALL : Ordering.FREE);
    }

    static HostTransfer fill(Memory memory, Block block, HostData pattern) {
        return new HostTransfer(CommandKind.FILL, memory, block, pattern, Ordering.FREE);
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
    public @Nullable Contents contents() {
        return kind == CommandKind.FILL ? null : new HostContents(host, block.elementBytes(), memory.engine.salt());
    }

    @Override
    public Ordering ordering() {
        return ordering;
    }

    @Override
    public boolean canQueueBehind() {
        return block.bytes() > 0 && Transfers.isSmall(block.bytes());
    }

    @Override
    public Operation.@Nullable OnDevice unwatched() {
        return host.isDirect() && canQueueBehind() ? new ByDriver() : null;
    }

    @Override
    public boolean readsDirectBuffer() {
        return kind == CommandKind.WRITE && host.owner() instanceof java.nio.Buffer buffer && buffer.isDirect();
    }

    @Override
    public @Nullable Timing run(Route route) {
        if (block.bytes() == 0) {
            return route.timed() ? route.nothing() : null;
        }
        return memory.engine.transfers.run(route, new Transfer(kind != CommandKind.READ, memory.handle(), block, host));
    }

    @Override
    public String toString() {
        return defaultName() + " of " + memory;
    }

    /** The same transfer as one call that does not wait. Its loan keeps the buffer from being collected. */
    private final class ByDriver implements Operation.OnDevice {
        @Override
        public Resource[] resources() {
            return resources;
        }

        @Override
        public String defaultName() {
            return HostTransfer.this.defaultName();
        }

        @Override
        public CommandInfo describe(String name) {
            return HostTransfer.this.describe(name);
        }

        @Override
        public void enqueue(Enqueuer enqueuer) {
            enqueuer.transfer(kind == CommandKind.WRITE, false, memory.handle(), block, host.pointer(0));
        }

        @Override
        public boolean borrowsHostMemory() {
            return true;
        }

        @Override
        public boolean fillsDirectBuffer() {
            return kind == CommandKind.READ;
        }

        @Override
        public String toString() {
            return HostTransfer.this.toString();
        }
    }
}
