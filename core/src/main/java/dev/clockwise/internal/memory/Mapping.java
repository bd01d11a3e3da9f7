package dev.clockwise.internal.memory;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.clockwise.internal.context.Resource;
import dev.clockwise.internal.driver.Block;
import dev.clockwise.internal.driver.DeviceSpec;
import dev.clockwise.internal.driver.Enqueuer;
import dev.clockwise.internal.driver.Handle;
import dev.clockwise.internal.util.Polling;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A range of a buffer that the host can reach. The application reaches it through a segment whose arena is closed with the mapping,
 * so no thread can touch it afterwards.
 */
public final class Mapping extends Resource {
    private final Allocation memory;
    private final long start;
    private final long bytes;
    private final Mode mode;
    private final Unmapper unmapper;
    private final Arena arena = Arena.ofShared();
    private volatile MemorySegment unchecked = MemorySegment.NULL;

    @GuardedBy("context.lock")
    private Handle.@Nullable Mapped handle;

    @GuardedBy("context.lock")
    private final List<Fence> transfers = new ArrayList<>();

    /** What it is mapped for. */
    public enum Mode {
        READ,
        READ_WRITE,
        /** The buffer exists only to be mapped, and is closed with the mapping. */
        PINNED
    }

    /** Ends a mapping without waiting. */
    public interface Unmapper {
        /** Returns the unmap, which comes after the memory's fences and the given ones. */
        Fence unmap(Handle.Mapped mapped, List<Fence> after);
    }

    private Mapping(Allocation memory, Block block, Mode mode, Unmapper unmapper) {
        super(memory.context(), memory);
        this.memory = memory;
        this.start = memory.offset() + block.firstByte();
        this.bytes = block.bytes();
        this.mode = mode;
        this.unmapper = unmapper;
    }

    /** Keeps commands and conflicting mappings off a linear block, which {@link #map} is then to map. */
    public static Mapping reserve(Allocation memory, Block block, Mode mode, Unmapper unmapper) {
        return memory.use(() -> {
            Mapping mapping = new Mapping(memory, block, mode, unmapper);
            memory.addMapping(mapping);
            return register(mapping);
        });
    }

    /** Enqueues the map. The caller holds this resource, and the buffer's {@link Handle.Memory#mapLock} until the map has ended. */
    public void map(Enqueuer enqueuer) {
        Allocation through = memory.mappedThrough();
        DeviceSpec device = context.devices().getFirst();
        Handle.Mapped mapped = device.quirks().refusesTouchingMaps() && mode != Mode.PINNED
                ? enqueuer.mapApart(memory.root().handle(), Block.linear(1, start, bytes), isWritable(), device)
                : enqueuer.map(through.handle(), Block.linear(1, start - through.offset(), bytes), true, isWritable());
        synchronized (context.lock) {
            handle = mapped;
            unchecked = mapped.unchecked();
        }
    }

    public Allocation memory() {
        return memory;
    }

    long start() {
        return start;
    }

    public long bytes() {
        return bytes;
    }

    public boolean isWritable() {
        return mode != Mode.READ;
    }

    boolean overlaps(long otherStart, long otherBytes) {
        return Math.max(start, otherStart) < Math.min(start + bytes, otherStart + otherBytes);
    }

    /** Returns the memory for the application. */
    @SuppressWarnings("restricted")
    public MemorySegment segment() {
        return use(() -> {
            MemorySegment checked = unchecked.reinterpret(arena, null);
            return isWritable() ? checked : checked.asReadOnly();
        });
    }

    /** Returns the memory for a transfer that holds this resource, and so may outlast its close. */
    public MemorySegment unchecked() {
        return unchecked;
    }

    /** Puts the unmap behind a transfer that uses the memory. */
    public void lendTo(Fence transfer) {
        synchronized (context.lock) {
            if (mode != Mode.PINNED) {
                transfers.removeIf(Fence::hasEnded);
                transfers.add(transfer);
            }
        }
    }

    @Override
    public void close() {
        if (mode == Mode.PINNED) {
            memory.close();
        } else {
            super.close();
        }
    }

    @Override
    protected void revoke() {
        Polling.until(this::closeArena);
    }

    private boolean closeArena() {
        try {
            arena.close();
            return true;
        } catch (IllegalStateException e) {
            // Either another thread has closed it, or a native call is using the segment.
            return !arena.scope().isAlive();
        }
    }

    @Override
    protected void onClose() {
        memory.removeMapping(this);
        // Commands may use the buffer from now on, so they need their fence. Nothing follows pinned memory's unmap.
        if (mode != Mode.PINNED) {
            unmap();
        }
    }

    @Override
    protected void free() {
        unmap();
    }

    private void unmap() {
        synchronized (context.lock) {
            Handle.Mapped mapped = handle;
            if (mapped != null && context.isOpen()) {
                handle = null;
                memory.addFence(unmapper.unmap(mapped, transfers));
            } else if (mapped != null) {
                // A context that is closing ends the mappings that are left, for which it needs their buffers.
                memory.hold();
            }
        }
    }

    @Override
    protected boolean isListed() {
        return mode != Mode.PINNED;
    }

    @Override
    public String toString() {
        return mode == Mode.PINNED ? memory.toString() : "a mapping of " + memory;
    }
}
