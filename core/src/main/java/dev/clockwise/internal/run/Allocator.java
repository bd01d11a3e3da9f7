package dev.clockwise.internal.run;

import dev.clockwise.error.ClException;
import dev.clockwise.error.OutOfDeviceMemoryException;
import dev.clockwise.internal.data.HostContents;
import dev.clockwise.internal.data.HostData;
import dev.clockwise.internal.data.RepeatedData;
import dev.clockwise.internal.driver.Block;
import dev.clockwise.internal.driver.Codes;
import dev.clockwise.internal.driver.DeviceSpec;
import dev.clockwise.internal.driver.Handle;
import dev.clockwise.internal.driver.HostPointer;
import dev.clockwise.internal.driver.MemoryCalls;
import dev.clockwise.internal.transfer.Copy;
import dev.clockwise.internal.transfer.Gains;
import dev.clockwise.internal.util.Failures;
import dev.clockwise.trace.Activity;
import dev.clockwise.trace.CommandKind;
import dev.clockwise.trace.Contents;
import dev.clockwise.trace.ResourceKind;
import dev.clockwise.trace.Resources;
import dev.clockwise.trace.Units;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Makes a context's memory ready for any queue, without waiting for the user's work. */
public final class Allocator {
    /** The flag for memory that kernels may read and write. */
    public static final long READ_WRITE = 1;

    private static final int SMALL_BYTES = 64 << 10;
    private static final int MAX_PATTERN_BYTES = 16;
    static final HostPointer ZEROS = HostPointer.to(ByteBuffer.allocateDirect(SMALL_BYTES), 0);

    private final Engine engine;
    private final DeviceSpec device;
    private final long maxBytes;
    private final Map<String, Lane> ownQueues = new HashMap<>();

    public Allocator(Engine engine) {
        this.engine = engine;
        this.device = engine.devices().get(0);
        this.maxBytes = engine.devices().stream()
                .mapToLong(DeviceSpec::maxAllocationBytes)
                .min()
                .orElseThrow();
    }

    public Memory zeroed(long access, long bytes, Supplier<String> description) {
        return allocate(bytes, description, () -> {
            if (bytes <= SMALL_BYTES) {
                return buffer(access, bytes, ZEROS, description);
            }
            int pattern = (int) Math.min(MAX_PATTERN_BYTES, Long.lowestOneBit(bytes));
            return cleared(buffer(access, bytes, null, description), Block.linear(1, 0, bytes), pattern);
        });
    }

    public Memory copyOf(long access, int elementBytes, HostData data, Supplier<String> description) {
        long bytes = data.bytes();
        return allocate(bytes, description, new HostContents(data, elementBytes, engine.salt()), () -> {
            boolean large = Gains.byWritingLater(device, bytes);
            if (!large && data.isAddressable()) {
                return buffer(access, bytes, data.pointer(0), description);
            }
            if (!large && bytes < Integer.MAX_VALUE - Long.BYTES) {
                // A write could wait for the user's kernels, which on a CPU take all the driver's threads.
                ByteBuffer packed = ByteBuffer.allocate((int) bytes).order(ByteOrder.nativeOrder());
                data.copyTo(0, packed);
                return buffer(access, bytes, HostPointer.to(packed, 0), description);
            }
            Memory memory = buffer(access, bytes, null, description);
            Block block = Block.linear(elementBytes, 0, bytes / elementBytes);
            return prepared(memory, () -> {
                ownQueue("uploads").runBlocking(new Order(HostTransfer.of(true, true, memory, block, data)));
                return memory;
            });
        });
    }

    public Memory scratch(long bytes, Supplier<String> description) {
        if (bytes <= 0 || bytes > maxBytes) {
            return zeroed(READ_WRITE, bytes, description);
        }
        long size = Math.min(maxBytes, Pool.sizeClass(bytes));
        return allocate(
                bytes,
                description,
                () -> engine.locked(() -> {
                    Pool.Spare spare = engine.pool.take(size);
                    if (spare == null) {
                        spare = new Pool.Spare(
                                engine.driver.memory().createBuffer(engine.handle, READ_WRITE, size, null),
                                new Fences(true));
                    }
                    return Memory.pooled(engine, spare, description);
                }));
    }

    public Memory image(long access, MemoryCalls.ImageSpec spec, Block whole, Supplier<String> description) {
        return allocate(whole.bytes(), description, () -> {
            if (!engine.driver.memory().supports(engine.handle, access, spec)) {
                throw new IllegalArgumentException("Cannot make " + description.get() + ": "
                        + device.info().name() + " lacks that format. Every device with images has the RGBA formats.");
            }
            Handle.Memory handle = engine.driver.memory().createImage(engine.handle, access, spec, whole.bytes());
            return cleared(Memory.of(engine, handle, description), whole, MAX_PATTERN_BYTES);
        });
    }

    public Mapping pinned(long bytes, Supplier<String> description) {
        if (bytes > Integer.MAX_VALUE) {
            throw new IllegalArgumentException(
                    "Cannot make " + description.get() + ": pinned memory must be under 2 GiB. Use several.");
        }
        return allocate(bytes, description, () -> {
            Handle.Memory handle =
                    bytes == 0 ? null : engine.driver.memory().createPinned(engine.handle, ResourceKind.PINNED, bytes);
            Memory memory = Memory.of(engine, handle, description);
            return prepared(memory, () -> {
                Mapping mapping = Mapping.open(ownQueue("uploads"), memory, Block.linear(1, 0, bytes), true, true);
                engine.transfers.copy(new Copy(new RepeatedData(new byte[1], bytes), 1, true), mapping.bytes(), 0);
                return mapping;
            });
        });
    }

    private Memory buffer(long access, long bytes, @Nullable HostPointer contents, Supplier<String> description) {
        Handle.Memory handle =
                bytes == 0 ? null : engine.driver.memory().createBuffer(engine.handle, access, bytes, contents);
        return Memory.of(engine, handle, description);
    }

    private Memory cleared(Memory memory, Block block, int patternBytes) {
        return prepared(memory, () -> {
            Lane lane = ownQueue("clearing");
            Operation.OnDevice clear = MemoryOperation.fill(CommandKind.ZERO, memory, block, new byte[patternBytes]);
            return engine.locked(() -> {
                lane.inFlight.makeRoom();
                memory.fences().add(lane.issuer.issueNow(clear, true));
                return memory;
            });
        });
    }

    private <T> T prepared(Memory memory, Supplier<T> step) {
        return Failures.orUndo(step, () -> engine.runLocked(memory::markClosed));
    }

    private Lane ownQueue(String job) {
        return engine.locked(
                () -> ownQueues.computeIfAbsent(job, name -> Lane.create(engine, device, true, name, true)));
    }

    private <T> T allocate(long bytes, Supplier<String> description, Supplier<T> attempt) {
        return allocate(bytes, description, null, attempt);
    }

    private <T> T allocate(long bytes, Supplier<String> description, @Nullable Contents contents, Supplier<T> attempt) {
        if (bytes > maxBytes) {
            throw outOfMemory(description, bytes, null);
        }
        long start = engine.observers.clock();
        try {
            while (true) {
                try {
                    return engine.whileOpen(attempt);
                } catch (OutOfDeviceMemoryException e) {
                    if (!engine.locked(engine.pool::empty)) {
                        throw outOfMemory(description, bytes, e);
                    }
                }
            }
        } finally {
            engine.observers.spanOf(Activity.ALLOCATE, "memory", start, contents);
        }
    }

    private OutOfDeviceMemoryException outOfMemory(
            Supplier<String> description, long bytes, @Nullable ClException cause) {
        Resources live = engine.driver.resources();
        long liveBytes = live.bytes(ResourceKind.BUFFER) + live.bytes(ResourceKind.IMAGE);
        String message = String.format(
                Locale.ROOT,
                "Cannot allocate %s (%d bytes) for %s: %s allows %s (%d bytes) in one allocation and has %s in all, and"
                        + " this context has %s (%d bytes) live. Close what is no longer needed, or split the data.",
                Units.bytes(bytes),
                bytes,
                description.get(),
                device.info().name(),
                Units.bytes(maxBytes),
                maxBytes,
                Units.bytes(device.globalMemoryBytes()),
                Units.bytes(liveBytes),
                liveBytes);
        return new OutOfDeviceMemoryException(cause == null ? Codes.OUT_OF_MEMORY : cause.code(), message, cause);
    }
}
