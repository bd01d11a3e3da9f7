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
            @Nullable Allocation parent,
            Handle.@Nullable Memory handle,
            long start,
            long bytes,
            Supplier<String> description) {
        super(context, parent);
        this.handle = handle;
        this.description = description;
        this.bytes = bytes;
        this.whole = parent == null ? null : parent.root();
        this.offset = parent == null ? 0 : parent.offset + start;
        this.fences = parent == null ? new ArrayList<>() : parent.fences;
        this.mappings = parent == null ? new ArrayList<>() : parent.mappings;
        this.firstMappedSlices = parent == null ? new HashMap<>() : parent.firstMappedSlices;
    }

    /** Takes over the handle. */
    public static Allocation of(NativeContext context, Handle.@Nullable Memory handle, Supplier<String> description) {
        return register(new Allocation(context, null, handle, 0, handle == null ? 0 : handle.bytes(), description));
    }

    /** Makes it scratch memory, whose uses come after those of its earlier borrowers. */
    Allocation lentBy(ScratchPool pool, List<Fence> earlier) {
        earlier.forEach(this::addFence);
        loan = new ScratchPool.Loan(pool, new ArrayList<>());
        return this;
    }

    /** Makes a sub-buffer at an offset that the devices accept. */
    public Allocation slice(long start, long length, Supplier<String> sliceDescription) {
        return use(() -> {
            // OpenCL has no slices of slices.
            Handle.Memory made = length == 0
                    ? null
                    : context.driver().memory().createSubBuffer(root().handle(), offset + start, length);
            return register(new Allocation(context, this, made, start, length, sliceDescription));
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
