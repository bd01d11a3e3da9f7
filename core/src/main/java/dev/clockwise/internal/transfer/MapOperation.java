package dev.clockwise.internal.transfer;

import dev.clockwise.internal.context.Resource;
import dev.clockwise.internal.driver.Block;
import dev.clockwise.internal.memory.Allocation;
import dev.clockwise.internal.memory.Mapping;
import dev.clockwise.internal.queue.CommandQueue;
import dev.clockwise.internal.queue.CommandSpec;
import dev.clockwise.internal.queue.ContextQueues;
import dev.clockwise.internal.queue.Operation;
import dev.clockwise.internal.queue.QueueTurn;
import dev.clockwise.internal.util.Failures;
import dev.clockwise.trace.CommandInfo;
import dev.clockwise.trace.CommandKind;

/** Maps a range of a buffer, after all that its queue holds. */
public final class MapOperation implements Operation.OnHost {
    private final Mapping mapping;

    private MapOperation(Mapping mapping) {
        this.mapping = mapping;
    }

    /** Maps a linear block. Its unmap goes on a queue of Clockwise's own, since the one that mapped it may be closed or stuck by then. */
    public static Mapping map(
            ContextQueues queues, CommandQueue queue, Allocation memory, Block block, Mapping.Mode mode) {
        CommandQueue unmaps = queues.own("unmapping", queue.device(), false);
        Mapping mapping = Mapping.reserve(
                memory,
                block,
                mode,
                (buffer, mapped, after) -> unmaps.submitOwn(MemoryOperation.unmap(buffer, mapped), after));
        return Failures.orUndo(
                () -> {
                    queue.runBlocking(new CommandSpec(new MapOperation(mapping)));
                    return mapping;
                },
                mapping::discard);
    }

    @Override
    public Resource[] resources() {
        return new Resource[] {mapping.memory(), mapping};
    }

    @Override
    public boolean allowsMappedMemory() {
        return true;
    }

    @Override
    public String defaultName() {
        return "map";
    }

    @Override
    public CommandInfo describe(String name) {
        return new CommandInfo(CommandKind.MAP, name, null, null, 0, mapping.bytes());
    }

    @Override
    public Ordering ordering() {
        return Ordering.AFTER_ALL;
    }

    /** It would keep the buffer's other maps, and so its large transfers, waiting for this queue's kernels. */
    @Override
    public boolean canQueueBehind() {
        return false;
    }

    @Override
    public void run(QueueTurn turn) {
        // An earlier attempt may have mapped the memory and then failed.
        if (mapping.bytes() == mapping.unchecked().byteSize()) {
            turn.runNothing();
            return;
        }
        // PoCL ends the oldest mapping at an address, whichever is unmapped, and crashes if that one is still being
        // made.
        synchronized (mapping.memory().handle().mapLock) {
            turn.run(mapping::map);
        }
    }
}
