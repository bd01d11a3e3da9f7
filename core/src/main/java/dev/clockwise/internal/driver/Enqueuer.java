package dev.clockwise.internal.driver;

import dev.clockwise.internal.util.CallMemory;
import dev.clockwise.internal.util.Downcall;
import dev.clockwise.internal.util.Failures;
import dev.clockwise.trace.ClCall;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;
import org.jocl.CL;
import org.jspecify.annotations.Nullable;

/** Enqueues one command, with its wait list and, if asked, an event. */
public final class Enqueuer {
    /** Enough for the event, and for a fill's pattern or a call's sizes. */
    private static final int WORDS = 24;

    private final Driver driver;
    private final long queue;
    private final CallMemory memory;
    private final int waitCount;
    private final long waits;
    private final long event;

    /** Makes one of the enqueuer's calls. */
    public interface Enqueueable {
        void enqueue(Enqueuer enqueuer);
    }

    private Enqueuer(
            Driver driver, Handle.Queue queue, CallMemory memory, List<Handle.Event> after, boolean wantsEvent) {
        this.driver = driver;
        this.queue = queue.address;
        this.memory = memory;
        this.waitCount = after.size();
        long[] addresses = new long[waitCount];
        Arrays.setAll(addresses, i -> after.get(i).address);
        this.waits = waitCount == 0 ? 0 : memory.put(addresses);
        this.event = wantsEvent ? memory.reserve(1) : 0;
    }

    /** Returns the command's event, which the caller now owns, if one is wanted. */
    public static Handle.@Nullable Event enqueue(
            Driver driver, Handle.Queue queue, List<Handle.Event> after, boolean wantsEvent, Enqueueable command) {
        try (CallMemory memory = new CallMemory(WORDS + after.size())) {
            Enqueuer enqueuer = new Enqueuer(driver, queue, memory, after, wantsEvent);
            command.enqueue(enqueuer);
            return wantsEvent ? driver.own(new Handle.Event(memory.longAt(enqueuer.event))) : null;
        }
    }

    public void kernel(Handle.Kernel kernel, long @Nullable [] offset, long[] global, long @Nullable [] group) {
        call(
                ClCall.ENQUEUE_KERNEL,
                kernel.address,
                global.length,
                memory.put(offset),
                memory.put(global),
                memory.put(group));
    }

    public void marker() {
        call(ClCall.MARKER);
    }

    public void barrier() {
        call(ClCall.BARRIER);
    }

    public void migrate(Handle.Memory target) {
        call(ClCall.MIGRATE, 1, memory.put(new long[] {target.address}), 0);
    }

    /** Fills a linear block with a pattern of up to 128 bytes, or an image block with a colour of 16. */
    public void fill(Handle.Memory target, Block block, byte[] pattern) {
        if (block.form() == Block.Form.IMAGE) {
            call(ClCall.FILL_IMAGE, target.address, memory.put(pattern), origin(block), size(block));
        } else {
            call(
                    ClCall.FILL_BUFFER,
                    target.address,
                    memory.put(pattern),
                    pattern.length,
                    block.firstByte(),
                    block.bytes());
        }
    }

    /** Copies between two blocks of the same form, or between an image and a linear block. */
    public void copy(Handle.Memory source, Block from, Handle.Memory target, Block to) {
        long in = source.address;
        long out = target.address;
        if (from.form() == Block.Form.IMAGE && to.form() == Block.Form.IMAGE) {
            call(ClCall.COPY_IMAGE, in, out, origin(from), origin(to), size(from));
        } else if (from.form() == Block.Form.IMAGE) {
            call(ClCall.COPY_IMAGE_TO_BUFFER, in, out, origin(from), size(from), to.firstByte());
        } else if (to.form() == Block.Form.IMAGE) {
            call(ClCall.COPY_BUFFER_TO_IMAGE, in, out, from.firstByte(), origin(to), size(to));
        } else if (from.form() == Block.Form.RECTANGLE) {
            call(
                    ClCall.COPY_BUFFER_RECT,
                    in,
                    out,
                    origin(from),
                    origin(to),
                    size(from),
                    from.rowPitch(),
                    from.slicePitch(),
                    to.rowPitch(),
                    to.slicePitch());
        } else {
            call(ClCall.COPY_BUFFER, in, out, from.firstByte(), to.firstByte(), from.bytes());
        }
    }

    /** Moves a block to or from native memory. That stays open until this returns, and from then on is the caller's to keep. */
    public void transfer(boolean toDevice, boolean blocking, Handle.Memory device, Block block, MemorySegment host) {
        long at = host.asSlice(0, block.bytes()).address();
        long wait = blocking ? 1 : 0;
        switch (block.form()) {
            case LINEAR ->
                callHolding(
                        toDevice ? ClCall.WRITE_BUFFER : ClCall.READ_BUFFER,
                        host,
                        device.address,
                        wait,
                        block.firstByte(),
                        block.bytes(),
                        at);
            case RECTANGLE ->
                callHolding(
                        toDevice ? ClCall.WRITE_BUFFER_RECT : ClCall.READ_BUFFER_RECT,
                        host,
                        device.address,
                        wait,
                        origin(block),
                        memory.reserve(3),
                        size(block),
                        block.rowPitch(),
                        block.slicePitch(),
                        0,
                        0,
                        at);
            case IMAGE ->
                callHolding(
                        toDevice ? ClCall.WRITE_IMAGE : ClCall.READ_IMAGE,
                        host,
                        device.address,
                        wait,
                        origin(block),
                        size(block),
                        0,
                        0,
                        at);
        }
    }

    /** Begins to map a linear block, which can be used once the command has ended. A mapping that only writes keeps what it does not write. */
    public Handle.Mapped map(Handle.Memory buffer, Block block, boolean reads, boolean writes) {
        long flags = (reads ? CL.CL_MAP_READ : 0) | (writes ? CL.CL_MAP_WRITE : 0);
        long codeOut = memory.reserve(1);
        long address = driver.create(
                ClCall.MAP_BUFFER,
                _ -> Downcall.call(
                        NativeLibrary.function(ClCall.MAP_BUFFER),
                        queue,
                        buffer.address,
                        0,
                        flags,
                        block.firstByte(),
                        block.bytes(),
                        waitCount,
                        waits,
                        event,
                        codeOut));
        Codes.check(ClCall.MAP_BUFFER, memory.intAt(codeOut));
        return driver.own(new Handle.Mapped(buffer, address, block.bytes()));
    }

    /** Maps through a sub-buffer that lasts as long as the mapping, and so has no other. */
    public Handle.Mapped mapApart(Handle.Memory buffer, Block block, boolean writes, DeviceSpec device) {
        long slack = block.firstByte() % device.alignmentBytes();
        Handle.Memory part = driver.memory().createSubBuffer(buffer, block.firstByte() - slack, slack + block.bytes());
        Handle.Mapped mapped = Failures.orUndo(
                () -> map(part, Block.linear(1, slack, block.bytes()), true, writes), () -> driver.release(part));
        mapped.ownsMemory = true;
        return mapped;
    }

    public void unmap(Handle.Mapped mapped) {
        // It counts as gone even if the driver objects, since a second unmap could end another mapping.
        driver.release(mapped);
        call(ClCall.UNMAP, mapped.memory.address, mapped.address);
        if (mapped.ownsMemory) {
            driver.release(mapped.memory);
        }
    }

    private long origin(Block block) {
        return memory.put(block.nativeOrigin());
    }

    private long size(Block block) {
        return memory.put(block.nativeSize());
    }

    private void call(ClCall call, long... own) {
        callHolding(call, MemorySegment.NULL, own);
    }

    /** Each of these functions takes the queue first, and the wait list and event last. */
    private void callHolding(ClCall call, MemorySegment held, long... own) {
        long[] arguments = new long[own.length + 4];
        arguments[0] = queue;
        System.arraycopy(own, 0, arguments, 1, own.length);
        arguments[own.length + 1] = waitCount;
        arguments[own.length + 2] = waits;
        arguments[own.length + 3] = event;
        driver.invokeHolding(call, held, arguments);
    }
}
