package dev.clockwise.internal.driver;

import static java.util.Objects.requireNonNull;

import dev.clockwise.trace.ClCall;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import org.jocl.CL;
import org.jocl.Pointer;
import org.jocl.cl_command_queue;
import org.jocl.cl_event;
import org.jocl.cl_mem;
import org.jspecify.annotations.Nullable;

/** Enqueues one command, with its wait list and, if asked, an event. The host memory is the caller's to keep alive. */
public final class Enqueuer {
    private static final long[] ZERO = new long[3];

    private final Driver driver;
    private final cl_command_queue queue;
    private final int waitCount;
    private final cl_event @Nullable [] waits;
    private final @Nullable cl_event event;

    public Enqueuer(Driver driver, Handle.Queue queue, List<Handle.Event> after, boolean wantsEvent) {
        this.driver = driver;
        this.queue = queue.raw;
        this.waitCount = after.size();
        this.waits = waitCount == 0 ? null : new cl_event[waitCount];
        for (int i = 0; waits != null && i < waitCount; i++) {
            waits[i] = after.get(i).raw;
        }
        this.event = wantsEvent ? new cl_event() : null;
    }

    /** Returns the event of the command that was enqueued, which the caller now owns. */
    public Handle.Event takeEvent() {
        return driver.own(new Handle.Event(requireNonNull(event)));
    }

    public void kernel(Handle.Kernel kernel, long @Nullable [] offset, long[] global, long @Nullable [] group) {
        driver.call(
                ClCall.ENQUEUE_KERNEL,
                () -> CL.clEnqueueNDRangeKernel(
                        queue, kernel.raw, global.length, offset, global, group, waitCount, waits, event));
    }

    public void marker() {
        driver.call(ClCall.MARKER, () -> CL.clEnqueueMarkerWithWaitList(queue, waitCount, waits, event));
    }

    public void barrier() {
        driver.call(ClCall.BARRIER, () -> CL.clEnqueueBarrierWithWaitList(queue, waitCount, waits, event));
    }

    public void migrate(Handle.Memory memory) {
        driver.call(
                ClCall.MIGRATE,
                () -> CL.clEnqueueMigrateMemObjects(queue, 1, new cl_mem[] {memory.raw}, 0, waitCount, waits, event));
    }

    /** Fills a linear block with a pattern of up to 128 bytes, or an image block with a colour of 16. */
    public void fill(Handle.Memory memory, Block block, byte[] pattern) {
        // The driver copies the pattern before it returns.
        synchronized (driver.patterns) {
            fill(memory, block, driver.patterns.holding(pattern), pattern.length);
        }
    }

    private void fill(Handle.Memory memory, Block block, Pointer value, int patternBytes) {
        if (block.form() == Block.Form.IMAGE) {
            driver.call(
                    ClCall.FILL_IMAGE,
                    () -> CL.clEnqueueFillImage(
                            queue,
                            memory.raw,
                            value,
                            block.nativeOrigin(),
                            block.nativeSize(),
                            waitCount,
                            waits,
                            event));
        } else {
            driver.call(
                    ClCall.FILL_BUFFER,
                    () -> CL.clEnqueueFillBuffer(
                            queue,
                            memory.raw,
                            value,
                            patternBytes,
                            block.firstByte(),
                            block.bytes(),
                            waitCount,
                            waits,
                            event));
        }
    }

    /** Copies between two blocks of the same form, or between an image and a linear block. */
    public void copy(Handle.Memory source, Block from, Handle.Memory target, Block to) {
        cl_mem in = source.raw;
        cl_mem out = target.raw;
        if (from.form() == Block.Form.IMAGE && to.form() == Block.Form.IMAGE) {
            driver.call(
                    ClCall.COPY_IMAGE,
                    () -> CL.clEnqueueCopyImage(
                            queue,
                            in,
                            out,
                            from.nativeOrigin(),
                            to.nativeOrigin(),
                            from.nativeSize(),
                            waitCount,
                            waits,
                            event));
        } else if (from.form() == Block.Form.IMAGE) {
            driver.call(
                    ClCall.COPY_IMAGE_TO_BUFFER,
                    () -> CL.clEnqueueCopyImageToBuffer(
                            queue,
                            in,
                            out,
                            from.nativeOrigin(),
                            from.nativeSize(),
                            to.firstByte(),
                            waitCount,
                            waits,
                            event));
        } else if (to.form() == Block.Form.IMAGE) {
            driver.call(
                    ClCall.COPY_BUFFER_TO_IMAGE,
                    () -> CL.clEnqueueCopyBufferToImage(
                            queue,
                            in,
                            out,
                            from.firstByte(),
                            to.nativeOrigin(),
                            to.nativeSize(),
                            waitCount,
                            waits,
                            event));
        } else if (from.form() == Block.Form.RECTANGLE) {
            driver.call(
                    ClCall.COPY_BUFFER_RECT,
                    () -> CL.clEnqueueCopyBufferRect(
                            queue,
                            in,
                            out,
                            from.nativeOrigin(),
                            to.nativeOrigin(),
                            from.nativeSize(),
                            from.rowPitch(),
                            from.slicePitch(),
                            to.rowPitch(),
                            to.slicePitch(),
                            waitCount,
                            waits,
                            event));
        } else {
            driver.call(
                    ClCall.COPY_BUFFER,
                    () -> CL.clEnqueueCopyBuffer(
                            queue, in, out, from.firstByte(), to.firstByte(), from.bytes(), waitCount, waits, event));
        }
    }

    public void transfer(boolean toDevice, boolean blocking, Handle.Memory memory, Block block, HostPointer host) {
        cl_mem mem = memory.raw;
        switch (block.form()) {
            case LINEAR ->
                call(
                        toDevice ? ClCall.WRITE_BUFFER : ClCall.READ_BUFFER,
                        () -> (int) (toDevice ? JoclInternals.WRITE_BUFFER : JoclInternals.READ_BUFFER)
                                .invokeExact(
                                        queue,
                                        mem,
                                        blocking,
                                        block.firstByte(),
                                        block.bytes(),
                                        host.raw,
                                        waitCount,
                                        waits,
                                        event));
            case RECTANGLE ->
                call(
                        toDevice ? ClCall.WRITE_BUFFER_RECT : ClCall.READ_BUFFER_RECT,
                        () -> (int) (toDevice ? JoclInternals.WRITE_RECT : JoclInternals.READ_RECT)
                                .invokeExact(
                                        queue,
                                        mem,
                                        blocking,
                                        block.nativeOrigin(),
                                        ZERO,
                                        block.nativeSize(),
                                        block.rowPitch(),
                                        block.slicePitch(),
                                        0L,
                                        0L,
                                        host.raw,
                                        waitCount,
                                        waits,
                                        event));
            case IMAGE ->
                call(
                        toDevice ? ClCall.WRITE_IMAGE : ClCall.READ_IMAGE,
                        () -> (int) (toDevice ? JoclInternals.WRITE_IMAGE : JoclInternals.READ_IMAGE)
                                .invokeExact(
                                        queue,
                                        mem,
                                        blocking,
                                        block.nativeOrigin(),
                                        block.nativeSize(),
                                        0L,
                                        0L,
                                        host.raw,
                                        waitCount,
                                        waits,
                                        event));
        }
    }

    /** Maps a linear block of under 2 GiB and waits for it. A mapping that only writes keeps what it does not write. */
    public ByteBuffer map(Handle.Memory memory, Block block, boolean reads, boolean writes) {
        long flags = (reads ? CL.CL_MAP_READ : 0) | (writes ? CL.CL_MAP_WRITE : 0);
        // PoCL ends the oldest mapping at an address, whichever is unmapped, and crashes if that one is still being
        // made.
        synchronized (memory.mapLock) {
            return driver.create(
                            ClCall.MAP_BUFFER,
                            code -> CL.clEnqueueMapBuffer(
                                    queue,
                                    memory.raw,
                                    true,
                                    flags,
                                    block.firstByte(),
                                    block.bytes(),
                                    waitCount,
                                    waits,
                                    event,
                                    code))
                    .order(ByteOrder.nativeOrder());
        }
    }

    public void unmap(Handle.Memory memory, ByteBuffer mapped) {
        call(ClCall.UNMAP, () ->
                (int) JoclInternals.UNMAP.invokeExact(queue, memory.raw, mapped, waitCount, waits, event));
    }

    private void call(ClCall call, JoclInternals.Invocation invocation) {
        driver.call(call, () -> JoclInternals.invoke(invocation));
    }
}
