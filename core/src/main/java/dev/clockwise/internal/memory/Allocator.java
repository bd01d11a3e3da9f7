package dev.clockwise.internal.memory;

import dev.clockwise.error.ClException;
import dev.clockwise.error.OutOfDeviceMemoryException;
import dev.clockwise.internal.context.NativeContext;
import dev.clockwise.internal.driver.Codes;
import dev.clockwise.internal.driver.DeviceSpec;
import dev.clockwise.internal.driver.MemoryCalls;
import dev.clockwise.trace.Activity;
import dev.clockwise.trace.Contents;
import dev.clockwise.trace.QueueInfo;
import dev.clockwise.trace.ResourceKind;
import dev.clockwise.trace.Resources;
import dev.clockwise.trace.Units;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Locale;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Makes a context's memory, and says why when it does not fit. */
public final class Allocator {
    /** The flag for memory that kernels may read and write. */
    public static final long READ_WRITE = 1;

    private final NativeContext context;
    private final MemoryCalls calls;
    private final ScratchPool pool;
    private final DeviceSpec device;
    private final long maxBytes;

    /** Stands for a queue in the span of a buffer that is made with its contents. */
    private final QueueInfo creation;

    public Allocator(NativeContext context) {
        this.context = context;
        this.calls = context.driver().memory();
        this.pool = new ScratchPool(context);
        this.device = context.devices().getFirst();
        this.creation = new QueueInfo(-device.info().id(), "new buffers", device.info(), true, true);
        this.maxBytes = context.leastOf(DeviceSpec::maxAllocationBytes);
    }

    /** Makes a buffer, which starts as a copy of {@code contents} if given. */
    public Allocation buffer(long access, long bytes, @Nullable MemorySegment contents, Supplier<String> description) {
        return Allocation.of(
                context,
                bytes == 0 ? null : calls.createBuffer(context.handle(), access, bytes, contents),
                description);
    }

    public Allocation pinned(long bytes, Supplier<String> description) {
        return Allocation.of(
                context,
                bytes == 0 ? null : calls.createPinned(context.handle(), ResourceKind.PINNED, bytes),
                description);
    }

    public Allocation image(long access, MemoryCalls.ImageSpec spec, long bytes, Supplier<String> description) {
        if (!calls.supports(context.handle(), access, spec)) {
            throw new IllegalArgumentException("Cannot make " + description.get() + ": "
                    + device.info().name() + " lacks that format. Every device with images has the RGBA formats.");
        }
        return Allocation.of(context, calls.createImage(context.handle(), access, spec, bytes), description);
    }

    public Allocation scratch(long bytes, Supplier<String> description) {
        if (bytes == 0) {
            return buffer(READ_WRITE, 0, null, description);
        }
        long size = Math.min(maxBytes, ScratchPool.sizeClass(bytes));
        ScratchPool.Spare spare = pool.take(size);
        return spare == null
                ? buffer(READ_WRITE, size, null, description).lentBy(pool, List.of())
                : Allocation.of(context, spare.handle(), description).lentBy(pool, spare.fences());
    }

    /** Frees the scratch memory that nobody has borrowed, and returns whether there was any. */
    public boolean freeSpares() {
        return pool.empty();
    }

    /** Runs the steps that make and fill memory as one call of the application's, and again if freeing the spares may help. */
    public <T> T allocate(long bytes, Supplier<String> description, @Nullable Contents contents, Supplier<T> steps) {
        if (bytes > maxBytes) {
            throw outOfMemory(description, bytes, null);
        }
        long start = context.listeners().clock();
        try {
            while (true) {
                try {
                    return context.whileOpen(steps);
                } catch (OutOfDeviceMemoryException e) {
                    if (!freeSpares()) {
                        throw outOfMemory(description, bytes, e);
                    }
                }
            }
        } finally {
            context.listeners()
                    .spanOf(Activity.ALLOCATE, "memory", contents == null ? null : creation, start, contents);
        }
    }

    private OutOfDeviceMemoryException outOfMemory(
            Supplier<String> description, long bytes, @Nullable ClException cause) {
        Resources live = context.driver().resources();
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
