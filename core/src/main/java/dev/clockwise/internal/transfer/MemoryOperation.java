package dev.clockwise.internal.transfer;

import dev.clockwise.internal.context.Resource;
import dev.clockwise.internal.data.RepeatedData;
import dev.clockwise.internal.driver.Block;
import dev.clockwise.internal.driver.Enqueuer;
import dev.clockwise.internal.driver.Handle;
import dev.clockwise.internal.memory.Allocation;
import dev.clockwise.internal.memory.Mapping;
import dev.clockwise.internal.queue.Marker;
import dev.clockwise.internal.queue.Operation;
import dev.clockwise.trace.CommandInfo;
import dev.clockwise.trace.CommandKind;
import java.lang.foreign.MemorySegment;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** A copy, fill, migration, unmap or pinned transfer: one driver call on memory that is known to be in range. */
public final class MemoryOperation implements Operation.OnDevice {
    private static final int MAX_PATTERN_BYTES = 128;

    private final CommandKind kind;
    private final @Nullable Resource source;
    private final Resource target;
    private final Resource[] resources;
    private final long bytes;
    private final Enqueuer.Enqueueable call;

    private MemoryOperation(
            CommandKind kind, @Nullable Resource source, Resource target, long bytes, Enqueuer.Enqueueable call) {
        this.kind = kind;
        this.source = source;
        this.target = target;
        this.resources = source == null ? new Resource[] {target} : new Resource[] {source, target};
        this.bytes = bytes;
        this.call = call;
    }

    private Operation unlessEmpty() {
        return bytes == 0 ? Marker.insteadOf(this) : this;
    }

    public static Operation copy(Allocation source, Block from, Allocation target, Block to) {
        return new MemoryOperation(
                        CommandKind.COPY,
                        source,
                        target,
                        from.bytes(),
                        enqueuer -> enqueuer.copy(source.handle(), from, target.handle(), to))
                .unlessEmpty();
    }

    /** Fills a buffer's block with an element, or an image's with a colour. */
    public static Operation fill(Transfers transfers, Allocation target, Block block, byte[] value) {
        boolean driverCan = block.form() == Block.Form.IMAGE
                || (block.form() == Block.Form.LINEAR
                        && value.length <= MAX_PATTERN_BYTES
                        && Integer.bitCount(value.length) == 1);
        return driverCan
                ? fill(CommandKind.FILL, target, block, value).unlessEmpty()
                : new HostTransfer(
                        transfers, CommandKind.FILL, false, target, block, new RepeatedData(value, block.bytes()));
    }

    static MemoryOperation fill(CommandKind kind, Allocation target, Block block, byte[] pattern) {
        return new MemoryOperation(
                kind, null, target, block.bytes(), enqueuer -> enqueuer.fill(target.handle(), block, pattern));
    }

    public static Operation migrate(Allocation memory, long bytes) {
        return new MemoryOperation(
                        CommandKind.MIGRATE, null, memory, bytes, enqueuer -> enqueuer.migrate(memory.handle()))
                .unlessEmpty();
    }

    static MemoryOperation unmap(Allocation memory, Handle.Mapped mapped) {
        return new MemoryOperation(CommandKind.UNMAP, null, memory, mapped.bytes(), enqueuer -> enqueuer.unmap(mapped));
    }

    /** Moves data to or from pinned memory, which the driver does by itself. */
    public static Operation pinnedTransfer(
            boolean toDevice, Allocation memory, Block block, Mapping host, long hostOffset) {
        MemorySegment pointer = host.unchecked().asSlice(hostOffset);
        return new MemoryOperation(
                        toDevice ? CommandKind.WRITE : CommandKind.READ,
                        toDevice ? host : memory,
                        toDevice ? memory : host,
                        block.bytes(),
                        enqueuer -> enqueuer.transfer(toDevice, false, memory.handle(), block, pointer))
                .unlessEmpty();
    }

    @Override
    public Resource[] resources() {
        return resources;
    }

    @Override
    public String defaultName() {
        return kind.name().toLowerCase(Locale.ROOT);
    }

    @Override
    public CommandInfo describe(String name) {
        return new CommandInfo(kind, name, null, null, 0, bytes);
    }

    @Override
    public void enqueue(Enqueuer enqueuer) {
        call.enqueue(enqueuer);
    }

    @Override
    public @Nullable Mapping borrowed() {
        return source instanceof Mapping from ? from : target instanceof Mapping to ? to : null;
    }

    @Override
    public String toString() {
        return defaultName() + (source == null ? " of " : " from " + source + " to ") + target;
    }
}
