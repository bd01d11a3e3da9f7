package dev.clockwise.internal.run;

import static java.util.Objects.requireNonNull;

import dev.clockwise.internal.driver.Handle;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A buffer, slice or image. An empty one has no handle, because drivers disagree about those. */
public final class Memory extends Resource {
    private final Handle.@Nullable Memory handle;
    private final Supplier<String> description;
    private final @Nullable Memory whole;
    private final long offset;
    private final Fences fences;
    private boolean pooled;
    private int mappings;
    private int mappedSlices;
    /** For each offset, the id of the first slice that was mapped there. */
    private @Nullable Map<Long, Long> firstMappedSlices;

    private Memory(
            Engine engine,
            @Nullable Memory parent,
            Handle.@Nullable Memory handle,
            long offset,
            Fences fences,
            Supplier<String> description) {
        super(engine, parent);
        this.handle = handle;
        this.whole = parent == null ? null : parent.root();
        this.offset = offset;
        this.fences = fences;
        this.description = description;
    }

    public static Memory of(Engine engine, Handle.@Nullable Memory handle, Supplier<String> description) {
        return register(new Memory(engine, null, handle, 0, new Fences(false), description));
    }

    static Memory pooled(Engine engine, Pool.Spare spare, Supplier<String> description) {
        Memory memory = new Memory(engine, null, spare.handle(), 0, spare.fences(), description);
        memory.pooled = true;
        return register(memory);
    }

    /** Makes a sub-buffer at an offset that the devices accept. */
    public Memory slice(long start, long bytes, Supplier<String> sliceDescription) {
        return use(() -> {
            // OpenCL has no slices of slices.
            Handle.Memory made =
                    bytes == 0 ? null : engine.driver.memory().createSubBuffer(root().handle(), offset + start, bytes);
            return register(new Memory(engine, this, made, offset + start, fences, sliceDescription));
        });
    }

    public boolean isEmpty() {
        return handle == null;
    }

    public Handle.Memory handle() {
        return requireNonNull(handle);
    }

    /** Returns the allocation that this is or is a slice of. */
    public Memory root() {
        return whole == null ? this : whole;
    }

    /** Returns where this starts in its {@link #root}. */
    public long offset() {
        return offset;
    }

    /** Returns the handle for the application's own calls, once the work that it cannot know of has ended. */
    public Handle.Memory share() {
        return use(() -> {
            if (handle == null) {
                throw new IllegalStateException(this + " is empty, and so has no cl_mem; pass a null pointer instead");
            }
            // What the application enqueues cannot be tracked, so the memory must not be lent again.
            root().pooled = false;
            List<Ticket> pending = new ArrayList<>();
            fences.addTo(pending, null);
            for (Ticket ticket : pending) {
                ticket.join();
                ticket.throwIfFailed();
            }
            return handle;
        });
    }

    Fences fences() {
        return fences;
    }

    /**
     * Returns the memory whose handle to map in order to reach this. NVIDIA's driver crashes on releasing two sub-buffers that start at
     * the same place and were both mapped. With several devices a slice keeps its own if it can, since another may be writing beside it.
     */
    Memory mappedThrough() {
        if (whole == null || engine.devices().size() == 1) {
            return root();
        }
        return engine.locked(() -> root().isFirstMappedAt(this)) ? this : root();
    }

    private boolean isFirstMappedAt(Memory slice) {
        if (firstMappedSlices == null) {
            firstMappedSlices = new HashMap<>();
        }
        return firstMappedSlices.computeIfAbsent(slice.offset, start -> slice.id()) == slice.id();
    }

    void countMapping(int change) {
        mappings += change;
        if (whole != null) {
            whole.mappedSlices += change;
        }
    }

    void requireUnmapped() {
        if (mappings + mappedSlices > 0 || (whole != null && whole.mappings > 0)) {
            throw new IllegalStateException("Cannot use " + this + " while it is mapped; close the mapping first");
        }
    }

    @Override
    protected void free() {
        if (pooled) {
            engine.pool.keep(new Pool.Spare(handle(), fences.handOver()));
        } else if (handle != null) {
            engine.driver.release(handle);
        }
    }

    @Override
    public String toString() {
        return description.get();
    }
}
