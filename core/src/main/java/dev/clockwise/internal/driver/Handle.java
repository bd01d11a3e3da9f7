package dev.clockwise.internal.driver;

import static java.util.Objects.requireNonNull;

import dev.clockwise.internal.signal.SignalGuard;
import dev.clockwise.internal.util.Downcall;
import dev.clockwise.trace.ClCall;
import dev.clockwise.trace.ResourceKind;
import java.lang.foreign.MemorySegment;
import org.jocl.CL;
import org.jocl.NativePointerObject;
import org.jocl.cl_command_queue;
import org.jocl.cl_context;
import org.jocl.cl_kernel;
import org.jocl.cl_mem;
import org.jocl.cl_program;
import org.jocl.cl_sampler;
import org.jspecify.annotations.Nullable;

/** A native object that Clockwise holds one reference to. Compared by identity, because drivers reuse addresses. */
public abstract sealed class Handle {
    final long address;

    /** Null for what is not counted. */
    final @Nullable ResourceKind kind;

    final long bytes;

    // The ledger's list, under its lock. Both are null unless the handle is live.
    @Nullable
    Handle older;

    @Nullable
    Handle newer;

    private Handle(long address, @Nullable ResourceKind kind, long bytes) {
        this.address = address;
        this.kind = kind;
        this.bytes = bytes;
    }

    public long bytes() {
        return bytes;
    }

    void release(Driver driver) {
        ClCall call = switch (requireNonNull(kind)) {
            case CONTEXT -> ClCall.RELEASE_CONTEXT;
            case QUEUE -> ClCall.RELEASE_QUEUE;
            case PROGRAM -> ClCall.RELEASE_PROGRAM;
            case KERNEL -> ClCall.RELEASE_KERNEL;
            case BUFFER, IMAGE, PINNED, STAGING -> ClCall.RELEASE_MEMORY;
            case SAMPLER -> ClCall.RELEASE_SAMPLER;
            case EVENT -> ClCall.RELEASE_EVENT;
        };
        driver.invoke(call, address);
    }

    /** One that JOCL made, and has an object for. */
    public abstract static sealed class OfJocl<T extends NativePointerObject> extends Handle {
        final T raw;

        private OfJocl(T raw, ResourceKind kind, long bytes) {
            super(raw.getNativePointer(), kind, bytes);
            this.raw = raw;
        }

        public T raw() {
            return raw;
        }
    }

    /** A {@code cl_context}. */
    public static final class Context extends OfJocl<cl_context> {
        Context(cl_context raw) {
            super(raw, ResourceKind.CONTEXT, 0);
        }

        @Override
        void release(Driver driver) {
            // JOCL keeps its contexts in a map without a lock, so making or releasing two at once crashes.
            synchronized (SignalGuard.LOCK) {
                driver.call(ClCall.RELEASE_CONTEXT, () -> CL.clReleaseContext(raw));
            }
        }
    }

    /** A {@code cl_command_queue}. */
    public static final class Queue extends OfJocl<cl_command_queue> {
        Queue(cl_command_queue raw) {
            super(raw, ResourceKind.QUEUE, 0);
        }
    }

    /** A {@code cl_mem}. */
    public static final class Memory extends OfJocl<cl_mem> {
        /** Held while a map of it or of any of its sub-buffers is under way. */
        public final Object mapLock;

        private final boolean adopted;

        Memory(cl_mem raw, ResourceKind kind, long bytes, boolean adopted) {
            super(raw, kind, bytes);
            this.adopted = adopted;
            this.mapLock = new Object();
        }

        Memory(cl_mem subBuffer, Memory parent) {
            super(subBuffer, ResourceKind.BUFFER, 0);
            this.adopted = parent.adopted;
            this.mapLock = parent.mapLock;
        }

        /** Returns whether the application made it, with flags of its own. */
        public boolean isAdopted() {
            return adopted;
        }
    }

    /** A {@code cl_sampler}. */
    public static final class Sampler extends OfJocl<cl_sampler> {
        Sampler(cl_sampler raw) {
            super(raw, ResourceKind.SAMPLER, 0);
        }
    }

    /** A {@code cl_program}. */
    public static final class Program extends OfJocl<cl_program> {
        Program(cl_program raw) {
            super(raw, ResourceKind.PROGRAM, 0);
        }
    }

    /** A {@code cl_kernel}. */
    public static final class Kernel extends OfJocl<cl_kernel> {
        Kernel(cl_kernel raw) {
            super(raw, ResourceKind.KERNEL, 0);
        }
    }

    /** A {@code cl_event}. */
    public static final class Event extends Handle {
        Event(long address) {
            super(address, ResourceKind.EVENT, 0);
        }
    }

    /** A mapped range of a buffer, which an unmap gives up. */
    public static final class Mapped extends Handle {
        final Memory memory;
        boolean ownsMemory;

        Mapped(Memory memory, long address, long bytes) {
            super(address, null, bytes);
            this.memory = memory;
        }

        /** Returns the range, which must not be touched once it is unmapped. */
        public MemorySegment unchecked() {
            return Downcall.memoryAt(address, bytes);
        }

        @Override
        void release(Driver driver) {
            // It ends with its buffer.
        }
    }
}
