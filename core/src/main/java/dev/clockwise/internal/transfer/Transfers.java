package dev.clockwise.internal.transfer;

import dev.clockwise.internal.data.HostData;
import dev.clockwise.internal.driver.ContextCalls;
import dev.clockwise.internal.driver.DeviceSpec;
import dev.clockwise.internal.driver.Driver;
import dev.clockwise.internal.driver.Handle;
import dev.clockwise.internal.driver.HostPointer;
import dev.clockwise.internal.util.Failures;
import dev.clockwise.trace.Timing;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Carries out blocking transfers, of any element type and shape, in one of three ways:
 *
 * <ul>
 *   <li>plain: the driver is given the user's memory. For an array that stops garbage collection, so it is done only when
 *       no kernel can be ahead;
 *   <li>staged: the data goes through a pinned slot, which also serves all data that needs converting;
 *   <li>pipelined: staged by several threads, so that their copies overlap the bus.
 * </ul>
 */
public final class Transfers {
    /** From here on, pipelining beats the driver's own copy of unpinned memory. */
    private static final long PIPELINE_BYTES = Long.getLong("cw.pipe", 8L << 20);

    private static final int SMALL_SLOT_BYTES = 256 << 10;
    private static final int LARGE_SLOT_BYTES = Integer.getInteger("cw.slot", 2 << 20);
    private static final int MAX_SLOTS = 16;
    private static final int MAX_THREADS = Integer.getInteger("cw.threads", 8);
    /** Bounds how long one plain call keeps the garbage collector waiting. */
    private static final long PLAIN_CHUNK_BYTES = 64L << 20;

    private final Driver driver;
    private final Handle.Context context;
    private final DeviceSpec device;
    private final Staging smallSlots;
    private final Staging largeSlots;
    private final CopyThreads threads = new CopyThreads(
            Math.max(2, Math.min(MAX_THREADS, Runtime.getRuntime().availableProcessors())) - 1);
    private Handle.@Nullable Queue mappingQueue;

    public Transfers(Driver driver, Handle.Context context, DeviceSpec device) {
        this.driver = driver;
        this.context = context;
        this.device = device;
        this.smallSlots = new Staging(driver, context, this::mappingQueue, SMALL_SLOT_BYTES, MAX_SLOTS);
        this.largeSlots = new Staging(driver, context, this::mappingQueue, LARGE_SLOT_BYTES, MAX_SLOTS);
    }

    /** Returns whether a transfer this large is pipelined on the device. */
    public static boolean isPipelined(DeviceSpec device, long bytes) {
        return device.isDiscrete() && bytes >= PIPELINE_BYTES;
    }

    /** Returns whether staging costs less than first waiting for the queue to empty. */
    public static boolean isSmall(long bytes) {
        return bytes <= SMALL_SLOT_BYTES;
    }

    /** Returns once the data has arrived, with one timing for all chunks if the route asks for it. */
    public @Nullable Timing run(Route route, Transfer transfer) {
        HostData host = transfer.host();
        boolean pipelined = isPipelined(route.device(), host.bytes());
        boolean plain = !pipelined && host.isAddressable() && (host.isDirect() || route.deviceIdle());
        List<Chunk> chunks = Chunk.split(transfer.block(), plain ? PLAIN_CHUNK_BYTES : LARGE_SLOT_BYTES);
        @Nullable Timing[] timings = new Timing[chunks.size()];
        if (pipelined) {
            threads.forEach(chunks.size(), i -> timings[i] = staged(route, transfer, chunks.get(i)));
        } else {
            for (int i = 0; i < timings.length; i++) {
                Chunk chunk = chunks.get(i);
                timings[i] = plain
                        ? move(route, transfer, chunk, host.pointer(chunk.hostOffset()))
                        : staged(route, transfer, chunk);
            }
        }
        return route.timed() ? Arrays.stream(timings).reduce(Timing::span).orElseThrow() : null;
    }

    private @Nullable Timing staged(Route route, Transfer transfer, Chunk chunk) {
        Staging slots = isSmall(transfer.host().bytes()) ? smallSlots : largeSlots;
        Staging.Slot slot = slots.take();
        try {
            ByteBuffer bytes = slot.first(chunk.block().bytes());
            if (transfer.toDevice()) {
                transfer.host().copyTo(chunk.hostOffset(), bytes);
            }
            Timing timing = move(route, transfer, chunk, slot.pointer());
            if (!transfer.toDevice()) {
                transfer.host().copyFrom(chunk.hostOffset(), bytes);
            }
            return timing;
        } finally {
            slots.giveBack(slot);
        }
    }

    private static @Nullable Timing move(Route route, Transfer transfer, Chunk chunk, HostPointer pointer) {
        return route.run(
                enqueuer -> enqueuer.transfer(transfer.toDevice(), true, transfer.memory(), chunk.block(), pointer));
    }

    private synchronized Handle.Queue mappingQueue() {
        if (mappingQueue == null) {
            mappingQueue = driver.contexts().createQueue(context, new ContextCalls.QueueFacts(device, true, false));
        }
        return mappingQueue;
    }

    /** Ends the threads and frees the slots. No transfer may be running. */
    public synchronized void close(Failures failures) {
        threads.close();
        smallSlots.close(failures);
        largeSlots.close(failures);
        Handle.Queue queue = mappingQueue;
        if (queue != null) {
            failures.attempt(() -> driver.contexts().finish(queue));
            failures.attempt(() -> driver.release(queue));
        }
    }
}
