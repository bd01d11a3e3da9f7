package dev.clockwise.internal.transfer;

import dev.clockwise.internal.driver.Block;
import dev.clockwise.internal.memory.Allocation;
import dev.clockwise.internal.memory.Mapping;
import dev.clockwise.internal.queue.CommandQueue;
import dev.clockwise.internal.queue.CommandSpec;
import dev.clockwise.internal.queue.ContextQueues;
import dev.clockwise.internal.queue.Operation;
import dev.clockwise.internal.queue.QueueTurn;
import dev.clockwise.internal.util.Failures;
import dev.clockwise.trace.CommandKind;

/** Maps a range of a buffer once its queue is idle, so that the buffer's other maps do not wait for that queue. */
public final class MapOperation extends Operation.OnHost {
    private final Mapping mapping;

    private MapOperation(Mapping mapping) {
        super(CommandKind.MAP, mapping.bytes(), Ordering.AFTER_ALL, mapping.memory(), mapping);
        this.mapping = mapping;
    }

    /** Maps a linear block. Its unmap goes on a queue of Clockwise's own, since the one that mapped it may be closed or stuck by then. */
    public static Mapping map(
            ContextQueues queues, CommandQueue queue, Allocation memory, Block block, Mapping.Mode mode) {
        CommandQueue unmaps = queues.own("unmapping", queue.device(), false);
        Mapping.Unmapper unmapper = (mapped, after) -> unmaps.submitOwn(MemoryOperation.unmap(memory, mapped), after);
        Mapping mapping = Mapping.reserve(memory, block, mode, unmapper);
        Failures.runOrUndo(() -> queue.runBlocking(new CommandSpec(new MapOperation(mapping))), mapping::discard);
        return mapping;
    }

    @Override
    protected void run(QueueTurn turn) {
        // An earlier attempt may have mapped the memory and then failed.
        if (mapping.bytes() == mapping.unchecked().byteSize()) {
            turn.runNothing();
            return;
        }
        // PoCL unmaps the oldest mapping at an address, and crashes if that one is still being made.
        synchronized (mapping.memory().handle().mapLock) {
            turn.run(mapping::map);
        }
    }
}
