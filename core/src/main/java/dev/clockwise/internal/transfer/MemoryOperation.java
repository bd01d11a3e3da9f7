package dev.clockwise.internal.transfer;

import dev.clockwise.internal.context.Resource;
import dev.clockwise.internal.data.RepeatedData;
import dev.clockwise.internal.driver.Block;
import dev.clockwise.internal.driver.Enqueuer;
import dev.clockwise.internal.driver.Handle;
import dev.clockwise.internal.memory.Allocation;
import dev.clockwise.internal.memory.Mapping;
import dev.clockwise.internal.queue.Operation;
import dev.clockwise.trace.CommandKind;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** A copy, fill, migration, unmap or pinned transfer: one driver call on memory that is known to be in range. */
public final class MemoryOperation extends Operation.OnDevice {
    private static final int MAX_PATTERN_BYTES = 128;

    private final Enqueuer.Enqueueable call;

    /** The resources are the source, if there is one, and the target. */
    private MemoryOperation(CommandKind kind, long bytes, Enqueuer.Enqueueable call, Resource... resources) {
        super(kind, bytes, Ordering.FREE, resources);
        this.call = bytes == 0 ? Enqueuer::marker : call;
    }

    public static Operation copy(Allocation source, Block from, Allocation target, Block to) {
        Enqueuer.Enqueueable call = enqueuer -> enqueuer.copy(source.handle(), from, target.handle(), to);
        return new MemoryOperation(CommandKind.COPY, from.bytes(), call, source, target);
    }

    /** Fills a buffer's block with an element, or an image's with a colour. */
    public static Operation fill(Transfers transfers, Allocation target, Block block, byte[] value) {
        boolean driverCan = block.form() == Block.Form.IMAGE
                || (block.form() == Block.Form.LINEAR
                        && value.length <= MAX_PATTERN_BYTES
                        && Integer.bitCount(value.length) == 1);
        return driverCan
                ? fill(CommandKind.FILL, target, block, value)
                : new HostTransfer(
                        transfers, CommandKind.FILL, false, target, block, new RepeatedData(value, block.bytes()));
    }

    static MemoryOperation fill(CommandKind kind, Allocation target, Block block, byte[] pattern) {
        return new MemoryOperation(
                kind, block.bytes(), enqueuer -> enqueuer.fill(target.handle(), block, pattern), target);
    }

    public static Operation migrate(Allocation memory, long bytes) {
        return new MemoryOperation(CommandKind.MIGRATE, bytes, enqueuer -> enqueuer.migrate(memory.handle()), memory);
    }

    static MemoryOperation unmap(Allocation memory, Handle.Mapped mapped) {
        return new MemoryOperation(CommandKind.UNMAP, mapped.bytes(), enqueuer -> enqueuer.unmap(mapped), memory);
    }

    /** Moves data to or from pinned memory, which the driver does by itself. */
    public static Operation pinnedTransfer(boolean toDevice, Allocation memory, Block block, Mapping host, long start) {
        MemorySegment pointer = host.unchecked().asSlice(start);
        Enqueuer.Enqueueable call = enqueuer -> enqueuer.transfer(toDevice, false, memory.handle(), block, pointer);
        return toDevice
                ? new MemoryOperation(CommandKind.WRITE, block.bytes(), call, host, memory)
                : new MemoryOperation(CommandKind.READ, block.bytes(), call, memory, host);
    }

    @Override
    public void enqueue(Enqueuer enqueuer) {
        call.enqueue(enqueuer);
    }

    @Override
    protected @Nullable Mapping borrowed() {
        return switch (kind) {
            case WRITE -> (Mapping) resources[0];
            case READ -> (Mapping) resources[1];
            default -> null;
        };
    }

    @Override
    public String toString() {
        return defaultName()
                + (resources.length == 1 ? " of " + resources[0] : " from " + resources[0] + " to " + resources[1]);
    }
}
