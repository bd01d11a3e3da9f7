package dev.clockwise.internal.memory;

import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.clockwise.internal.context.NativeContext;
import dev.clockwise.internal.context.Resource;
import dev.clockwise.internal.driver.Handle;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A buffer, slice or image. An empty one has no handle, because drivers disagree about those. */
public final class Allocation extends Resource {
    private final Handle.@Nullable Memory handle;
    private final Supplier<String> description;
    private final @Nullable Allocation whole;
    private final long offset;
    private final long bytes;

    /** Its clearing, unmaps, and what the last borrower of scratch memory left running. Slices share these lists. */
    @GuardedBy("context.lock")
    private final List<Fence> fences;

    @GuardedBy("context.lock")
    private final List<Mapping> mappings;

    /** For each offset, the id of the first slice that was mapped there. */
    @GuardedBy("context.lock")
    private final Map<Long, Long> firstMappedSlices;

    /** Null unless it is to go back to the pool. */
    private volatile ScratchPool.@Nullable Loan loan;

    private Allocation(
            NativeContext context,
            Handle.@Nullable Memory handle,
            long bytes,
            List<Fence> fences,
            Supplier<String> description) {
        super(context, null);
        this.handle = handle;
        this.description = description;
        this.whole = null;
        this.offset = 0;
        this.bytes = bytes;
        this.fences = fences;
        this.mappings = new ArrayList<>();
        this.firstMappedSlices = new HashMap<>();
    }

    private Allocation(
            Allocation parent, Handle.@Nullable Memory handle, long start, long bytes, Supplier<String> description) {
        super(parent.context, parent);
        this.handle = handle;
        this.description = description;
        this.whole = parent.root();
        this.offset = parent.offset + start;
        this.bytes = bytes;
        this.fences = parent.fences;
        this.mappings = parent.mappings;
        this.firstMappedSlices = parent.firstMappedSlices;
    }

    /** Takes over the handle. */
    public static Allocation of(NativeContext context, Handle.@Nullable Memory handle, Supplier<String> description) {
        return register(
                new Allocation(context, handle, handle == null ? 0 : handle.bytes(), new ArrayList<>(), description));
    }

    static Allocation borrowed(
            NativeContext context, ScratchPool pool, ScratchPool.Spare spare, Supplier<String> description) {
        Allocation memory =
                new Allocation(context, spare.handle(), spare.handle().bytes(), spare.fences(), description);
        memory.loan = new ScratchPool.Loan(pool, new ArrayList<>());
        return register(memory);
    }

    /** Makes a sub-buffer at an offset that the devices accept. */
    public Allocation slice(long start, long length, Supplier<String> sliceDescription) {
        return use(() -> {
            // OpenCL has no slices of slices.
            Handle.Memory made = length == 0
                    ? null
                    : context.driver().memory().createSubBuffer(root().handle(), offset + start, length);
            return register(new Allocation(this, made, start, length, sliceDescription));
        });
    }

    public boolean isEmpty() {
        return handle == null;
    }

    public Handle.Memory handle() {
        return requireNonNull(handle);
    }

    /** Returns the allocation that this is or is a slice of. */
    public Allocation root() {
        return whole == null ? this : whole;
    }

    /** Returns where this starts in its {@link #root}. */
    public long offset() {
        return offset;
    }

    public void addFence(Fence fence) {
        synchronized (context.lock) {
            fence.addTo(fences);
        }
    }

    /** Returns the fences that have yet to end, or have failed. */
    public List<Fence> fences() {
        synchronized (context.lock) {
            for (int i = fences.size() - 1; i >= 0; i--) {
                if (fences.get(i).hasEnded() && !fences.get(i).hasFailed()) {
                    fences.remove(i);
                }
            }
            return fences.isEmpty() ? List.of() : List.copyOf(fences);
        }
    }

    /** Returns whether it will have a next borrower, who must know of its {@linkplain #noteUse uses}. */
    public boolean isScratch() {
        return root().loan != null;
    }

    public void noteUse(Fence use) {
        synchronized (context.lock) {
            use.addTo(requireNonNull(root().loan).uses());
        }
    }

    /** Keeps it out of the pool, since what the application enqueues on it cannot be tracked. */
    public void neverLendAgain() {
        synchronized (context.lock) {
            root().loan = null;
        }
    }

    /** Returns the memory whose handle to map in order to reach this. */
    Allocation mappedThrough() {
        if (whole == null || !context.devices().getFirst().quirks().crashesOnMappedSlices()) {
            return this;
        }
        // With several devices a slice keeps its own if it can, since another may be writing beside it.
        synchronized (context.lock) {
            return context.devices().size() > 1 && firstMappedSlices.computeIfAbsent(offset, _ -> id()) == id()
                    ? this
                    : whole;
        }
    }

    void addMapping(Mapping added) {
        synchronized (context.lock) {
            for (Mapping other : mappings) {
                if ((added.isWritable() || other.isWritable()) && other.overlaps(added.start(), added.bytes())) {
                    throw new IllegalStateException(
                            "Cannot map " + this
                                    + " where it is mapped already, unless both mappings are for reading; close the other first");
                }
            }
            mappings.add(added);
        }
    }

    void removeMapping(Mapping mapping) {
        synchronized (context.lock) {
            mappings.remove(mapping);
        }
    }

    public void requireUnmapped() {
        synchronized (context.lock) {
            for (int i = 0; i < mappings.size(); i++) {
                if (mappings.get(i).overlaps(offset, bytes)) {
                    throw new IllegalStateException(
                            "Cannot use " + this + " while it is mapped; close the mapping first");
                }
            }
        }
    }

    @Override
    protected void free() {
        ScratchPool.Loan ended = loan;
        if (ended != null) {
            synchronized (context.lock) {
                // What one borrower's work has done to the contents is nothing to the next.
                fences.removeIf(Fence::hasEnded);
                ended.uses().forEach(this::addFence);
                ended.pool().keep(new ScratchPool.Spare(handle(), fences));
            }
        } else if (handle != null) {
            context.driver().release(handle);
        }
    }

    @Override
    public String toString() {
        return description.get();
    }
}
