package dev.clockwise.internal.transfer;

import static java.util.Objects.requireNonNull;

import dev.clockwise.internal.context.NativeContext;
import dev.clockwise.internal.driver.Block;
import dev.clockwise.internal.driver.ContextCalls;
import dev.clockwise.internal.driver.DeviceSpec;
import dev.clockwise.internal.driver.Driver;
import dev.clockwise.internal.driver.Enqueuer;
import dev.clockwise.internal.driver.Handle;
import dev.clockwise.internal.queue.QueueTurn;
import dev.clockwise.internal.util.Downcall;
import dev.clockwise.internal.util.Failures;
import dev.clockwise.trace.ResourceKind;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.IntFunction;

/** Carries out a context's host transfers, of any element type and shape, with the staging memory and threads that they share. */
public final class Transfers {
    private static final int MAX_SMALL_AREAS = 8;
    private static final int MAX_RINGS = 4;
    private static final int CACHE_LINE_BYTES = 64;

    /** From here on, other threads wake in time to help with a copy. */
    private static final long SHARED_COPY_BYTES = 4 << 20;

    private final NativeContext context;
    private final Driver driver;
    private final PinnedAreas smallAreas;
    private final PinnedAreas shortRings;
    private final PinnedAreas longRings;
    private final CopyThreads threads = new CopyThreads();

    public Transfers(NativeContext context) {
        this.context = context;
        this.driver = context.driver();
        IntFunction<MemorySegment> factory = this::pin;
        this.smallAreas = new PinnedAreas(MAX_SMALL_AREAS, TransferPath.MOST_STAGED_BYTES, factory);
        this.shortRings = new PinnedAreas(MAX_RINGS, PipelinedTransfer.SHORT_RING_BYTES, factory);
        this.longRings = new PinnedAreas(MAX_RINGS, PipelinedTransfer.LONG_RING_BYTES, factory);
    }

    /** Returns once the data has arrived. */
    void run(QueueTurn turn, Transfer transfer) {
        long bytes = transfer.block().bytes();
        MemorySegment host = transfer.host().verbatim();
        boolean addressable =
                host != null && host.isNative() && turn.device().quirks().allowsWaitInDriver();
        // PoCL cannot unmap an adopted buffer that the host may only write. On a shared queue, a map could wait for
        // ever with the buffer's lock.
        boolean mappable = transfer.block().form() == Block.Form.LINEAR
                && !transfer.memory().isAdopted()
                && !turn.isShared();
        TransferPath path =
                TransferPath.of(bytes, addressable, mappable, turn.device().quirks(), CopyThreads.ARE_MANY);
        if (path == TransferPath.DIRECT) {
            DirectTransfer.run(turn, transfer, requireNonNull(host));
        } else if (path == TransferPath.MAPPED) {
            new MappedTransfer(transfer).run(turn, threads);
        } else {
            runThroughStaging(turn, transfer, path);
        }
    }

    private void runThroughStaging(QueueTurn turn, Transfer transfer, TransferPath path) {
        long bytes = transfer.block().bytes();
        PinnedAreas pool =
                path == TransferPath.STAGED ? smallAreas : PipelinedTransfer.isShort(bytes) ? shortRings : longRings;
        // On a CPU too, where a new area would have to be cleared and paged in.
        MemorySegment pinned = pool.takeIfItPays(bytes);
        if (pinned == null && pool == longRings) {
            pool = shortRings;
            pinned = pool.takeIfItPays(bytes);
        }
        Arena unpinned = Arena.ofConfined();
        try {
            MemorySegment area = pinned != null
                    ? pinned
                    : unpinned.allocate(
                            path == TransferPath.STAGED ? bytes : PipelinedTransfer.SHORT_RING_BYTES, CACHE_LINE_BYTES);
            if (path == TransferPath.STAGED) {
                StagedTransfer.run(turn, transfer, area);
            } else {
                // Other threads help, and have ended before the arena is closed.
                new PipelinedTransfer(turn, transfer, Downcall.memoryAt(area.address(), area.byteSize())).run(threads);
            }
        } finally {
            // Memory that the driver may still be at is better lost.
            if (turn.isQuiet()) {
                unpinned.close();
                if (pinned != null) {
                    pool.giveBack(pinned);
                }
            }
        }
    }

    /** Copies all of the host data to or from memory of the same size that the host can reach. */
    public void copy(Copy copy, MemorySegment memory) {
        if (memory.byteSize() >= SHARED_COPY_BYTES) {
            RingCopier.copyWhole(copy, memory, threads);
        } else {
            copy.part(0, memory);
        }
    }

    private MemorySegment pin(int bytes) {
        DeviceSpec device = context.devices().getFirst();
        Handle.Queue queue =
                driver.contexts().createQueue(context.handle(), new ContextCalls.QueueFacts(device, true, false));
        try {
            Handle.Memory memory = driver.memory().createPinned(context.handle(), ResourceKind.STAGING, bytes);
            AtomicReference<Handle.Mapped> mapped = new AtomicReference<>();
            Enqueuer.Enqueueable map =
                    enqueuer -> mapped.set(enqueuer.map(memory, Block.linear(1, 0, bytes), true, true));
            QueueTurn turn = new QueueTurn(driver, queue, device, true, false, false);
            Failures.runOrUndo(() -> turn.run(map), () -> driver.release(memory));
            return requireNonNull(mapped.get()).unchecked();
        } finally {
            driver.release(queue);
        }
    }

    /** Ends the threads. */
    public void close() {
        threads.close();
    }
}
