package dev.clockwise.internal.driver;

import dev.clockwise.internal.util.DriverStart;
import dev.clockwise.trace.ClCall;
import dev.clockwise.trace.ResourceKind;
import org.jocl.CL;
import org.jocl.NativePointerObject;
import org.jocl.cl_command_queue;
import org.jocl.cl_context;
import org.jocl.cl_event;
import org.jocl.cl_kernel;
import org.jocl.cl_mem;
import org.jocl.cl_program;
import org.jocl.cl_sampler;

/** A native object that Clockwise holds one reference to. Compared by identity, because drivers reuse addresses. */
public abstract sealed class Handle<T extends NativePointerObject> {
    final T raw;
    final ResourceKind kind;
    final long bytes;

    private Handle(T raw, ResourceKind kind, long bytes) {
        this.raw = raw;
        this.kind = kind;
        this.bytes = bytes;
    }

    public T raw() {
        return raw;
    }

    public long bytes() {
        return bytes;
    }

    abstract void release(Driver driver);

    /** A {@code cl_context}. */
    public static final class Context extends Handle<cl_context> {
        Context(cl_context raw) {
            super(raw, ResourceKind.CONTEXT, 0);
        }

        @Override
        void release(Driver driver) {
            // JOCL keeps its contexts in a map without a lock, so making or releasing two at once crashes.
            synchronized (DriverStart.LOCK) {
                driver.call(ClCall.RELEASE_CONTEXT, () -> CL.clReleaseContext(raw));
            }
        }
    }

    /** A {@code cl_command_queue}. */
    public static final class Queue extends Handle<cl_command_queue> {
        Queue(cl_command_queue raw) {
            super(raw, ResourceKind.QUEUE, 0);
        }

        @Override
        void release(Driver driver) {
            driver.call(ClCall.RELEASE_QUEUE, () -> CL.clReleaseCommandQueue(raw));
        }
    }

    /** A {@code cl_mem}. */
    public static final class Memory extends Handle<cl_mem> {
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

        @Override
        void release(Driver driver) {
            driver.call(ClCall.RELEASE_MEMORY, () -> CL.clReleaseMemObject(raw));
        }
    }

    /** A {@code cl_sampler}. */
    public static final class Sampler extends Handle<cl_sampler> {
        Sampler(cl_sampler raw) {
            super(raw, ResourceKind.SAMPLER, 0);
        }

        @Override
        void release(Driver driver) {
            driver.call(ClCall.RELEASE_SAMPLER, () -> CL.clReleaseSampler(raw));
        }
    }

    /** A {@code cl_program}. */
    public static final class Program extends Handle<cl_program> {
        Program(cl_program raw) {
            super(raw, ResourceKind.PROGRAM, 0);
        }

        @Override
        void release(Driver driver) {
            driver.call(ClCall.RELEASE_PROGRAM, () -> CL.clReleaseProgram(raw));
        }
    }

    /** A {@code cl_kernel}. */
    public static final class Kernel extends Handle<cl_kernel> {
        Kernel(cl_kernel raw) {
            super(raw, ResourceKind.KERNEL, 0);
        }

        @Override
        void release(Driver driver) {
            driver.call(ClCall.RELEASE_KERNEL, () -> CL.clReleaseKernel(raw));
        }
    }

    /** A {@code cl_event}. */
    public static final class Event extends Handle<cl_event> {
        Event(cl_event raw) {
            super(raw, ResourceKind.EVENT, 0);
        }

        @Override
        void release(Driver driver) {
            driver.call(ClCall.RELEASE_EVENT, () -> CL.clReleaseEvent(raw));
        }
    }
}
