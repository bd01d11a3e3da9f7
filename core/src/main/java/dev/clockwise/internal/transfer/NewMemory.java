package dev.clockwise.internal.transfer;

import dev.clockwise.internal.context.NativeContext;
import dev.clockwise.internal.data.HostContents;
import dev.clockwise.internal.data.HostData;
import dev.clockwise.internal.driver.Block;
import dev.clockwise.internal.driver.DeviceSpec;
import dev.clockwise.internal.driver.MemoryCalls;
import dev.clockwise.internal.memory.Allocation;
import dev.clockwise.internal.memory.Allocator;
import dev.clockwise.internal.memory.Mapping;
import dev.clockwise.internal.queue.CommandQueue;
import dev.clockwise.internal.queue.CommandSpec;
import dev.clockwise.internal.queue.ContextQueues;
import dev.clockwise.internal.queue.Operation;
import dev.clockwise.internal.util.Downcall;
import dev.clockwise.internal.util.Failures;
import dev.clockwise.trace.CommandKind;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.function.Supplier;

/** Gives new memory its first contents, so that it is ready for any queue, without waiting for the user's work. */
public record NewMemory(NativeContext context, Allocator allocator, ContextQueues queues, Transfers transfers) {
    private static final int SMALL_BYTES = 64 << 10;
    private static final int MAX_PATTERN_BYTES = 16;
    private static final MemorySegment ZEROS = MemorySegment.ofArray(new byte[SMALL_BYTES]);

    public Allocation zeroed(long access, long bytes, Supplier<String> description) {
        return allocator.allocate(bytes, description, null, () -> {
            if (bytes <= SMALL_BYTES) {
                return allocator.buffer(access, bytes, ZEROS, description);
            }
            int pattern = (int) Math.min(MAX_PATTERN_BYTES, Long.lowestOneBit(bytes));
            return cleared(allocator.buffer(access, bytes, null, description), Block.linear(1, 0, bytes), pattern);
        });
    }

    public Allocation copyOf(long access, int elementBytes, HostData data, Supplier<String> description) {
        long bytes = data.bytes();
        data.requireAccessible();
        return allocator.allocate(bytes, description, new HostContents(data, elementBytes, context.salt()), () -> {
            // On a CPU, a write could wait for the user's kernels, which take all the driver's threads.
            if (bytes < (device().quirks().crossesBus() ? TransferPath.LARGE_BYTES : Integer.MAX_VALUE - Long.BYTES)) {
                return madeFrom(access, elementBytes, data, description);
            }
            Allocation memory = allocator.buffer(access, bytes, null, description);
            Block whole = Block.linear(elementBytes, 0, bytes / elementBytes);
            CommandSpec upload =
                    new CommandSpec(new HostTransfer(transfers, CommandKind.WRITE, true, memory, whole, data));
            return prepared(memory, () -> uploads().runBlocking(upload));
        });
    }

    /** Gives the driver the contents with the request for a buffer, a call that waits for no kernel. */
    private Allocation madeFrom(long access, int elementBytes, HostData data, Supplier<String> description) {
        MemorySegment verbatim = data.verbatim();
        if (verbatim != null && verbatim.heapBase().isPresent()) {
            return allocator.buffer(access, data.bytes(), verbatim, description);
        }
        // JOCL would not notice if another thread closed the data's arena during its call.
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment packed = arena.allocate(data.bytes(), Long.BYTES);
            transfers.copy(new Copy(data, elementBytes, true), Downcall.memoryAt(packed.address(), packed.byteSize()));
            return allocator.buffer(access, data.bytes(), packed, description);
        }
    }

    public Allocation scratch(long bytes, Supplier<String> description) {
        return allocator.allocate(bytes, description, null, () -> allocator.scratch(bytes, description));
    }

    public Allocation image(long access, MemoryCalls.ImageSpec spec, Block whole, Supplier<String> description) {
        return allocator.allocate(
                whole.bytes(),
                description,
                null,
                () -> cleared(allocator.image(access, spec, whole.bytes(), description), whole, MAX_PATTERN_BYTES));
    }

    public Mapping pinned(long bytes, Supplier<String> description) {
        return allocator.allocate(bytes, description, null, () -> {
            Allocation memory = allocator.pinned(bytes, description);
            Block whole = Block.linear(1, 0, bytes);
            Mapping mapping = Failures.orUndo(
                    () -> MapOperation.map(queues, uploads(), memory, whole, Mapping.Mode.PINNED), memory::discard);
            mapping.unchecked().fill((byte) 0);
            return mapping;
        });
    }

    private Allocation cleared(Allocation memory, Block block, int patternBytes) {
        Operation.OnDevice fill = MemoryOperation.fill(CommandKind.ZERO, memory, block, new byte[patternBytes]);
        return prepared(memory, () -> {
            CommandQueue clearing = queues.own("clearing", device(), true);
            clearing.keepUp();
            memory.addFence(clearing.submitOwn(fill, List.of()));
        });
    }

    private static Allocation prepared(Allocation memory, Runnable preparation) {
        Failures.runOrUndo(preparation, memory::discard);
        return memory;
    }

    private CommandQueue uploads() {
        return queues.own("uploads", device(), true);
    }

    private DeviceSpec device() {
        return context.devices().getFirst();
    }
}
