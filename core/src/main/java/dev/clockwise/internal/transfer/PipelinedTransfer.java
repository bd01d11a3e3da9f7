package dev.clockwise.internal.transfer;

import dev.clockwise.internal.driver.Handle;
import dev.clockwise.internal.queue.QueueTurn;
import dev.clockwise.internal.util.Failures;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;

/**
 * The {@link TransferPath#PIPELINED} path. The caller makes all driver calls and keeps the bus busy, while other threads
 * fill or empty the slots around the ones in flight.
 */
final class PipelinedTransfer {
    static final int SLOTS = 6;
    /** With fewer chunks in flight, the bus would idle while the caller makes its calls. */
    private static final int IN_FLIGHT = 3;

    private static final int SMALLEST_CHUNK_BYTES = 1 << 20;
    private static final int LARGEST_CHUNK_BYTES = 8 << 20;
    private static final int CHUNKS_WANTED = 8;
    static final int SHORT_RING_BYTES = SLOTS * SMALLEST_CHUNK_BYTES;
    static final int LONG_RING_BYTES = SLOTS * LARGEST_CHUNK_BYTES;

    private final QueueTurn turn;
    private final Transfer transfer;
    private final MemorySegment ring;
    private final List<Chunk> chunks;
    private final RingCopier copier;
    private final Deque<Handle.Event> inFlight = new ArrayDeque<>();
    private int ended;

    PipelinedTransfer(QueueTurn turn, Transfer transfer, MemorySegment ring) {
        this.turn = turn;
        this.transfer = transfer;
        this.ring = ring;
        // The first chunk's copy overlaps nothing, so a shorter transfer has smaller chunks.
        long chunkBytes = Math.max(
                SMALLEST_CHUNK_BYTES,
                Math.min(slotOffset(ring, 1), transfer.block().bytes() / CHUNKS_WANTED));
        this.chunks = Chunk.split(transfer.block(), chunkBytes);
        this.copier = new RingCopier(transfer.copy(), chunks, ring);
    }

    /** Returns whether a short ring serves a transfer as well as a long one. */
    static boolean isShort(long bytes) {
        return bytes <= 2L * CHUNKS_WANTED * SMALLEST_CHUNK_BYTES;
    }

    static long slotOffset(MemorySegment ring, int chunk) {
        return chunk % SLOTS * (ring.byteSize() / SLOTS);
    }

    void run(CopyThreads threads) {
        try {
            openSlots();
            if (chunks.size() > 1) {
                copier.share(threads);
            }
            if (transfer.toDevice()) {
                write();
            } else {
                read();
            }
        } finally {
            copier.stop();
            abandon();
        }
    }

    private void write() {
        for (int chunk = 0; chunk < chunks.size(); chunk++) {
            makeReady(chunk);
            enqueue(chunk);
        }
        awaitAll();
    }

    private void read() {
        for (int chunk = 0; chunk < chunks.size(); chunk++) {
            makeReady(chunk - SLOTS);
            enqueue(chunk);
        }
        awaitAll();
        for (int chunk = Math.max(0, chunks.size() - SLOTS); chunk < chunks.size(); chunk++) {
            copier.complete(chunk);
        }
    }

    /** Returns once another chunk may be in flight, and the copy that its slot needs first is done, if there is one. */
    private void makeReady(int copiedChunk) {
        if (inFlight.size() == IN_FLIGHT) {
            awaitOldest();
        }
        if (copiedChunk >= 0) {
            // While some threads end that copy, the rest can have one more slot, if the bus then still has work.
            while (inFlight.size() > 1 && !copier.help(copiedChunk)) {
                awaitOldest();
            }
            copier.complete(copiedChunk);
        }
    }

    private void awaitAll() {
        while (!inFlight.isEmpty()) {
            awaitOldest();
        }
    }

    private void enqueue(int chunk) {
        inFlight.add(turn.start(transfer.call(chunks.get(chunk).block(), ring.asSlice(slotOffset(ring, chunk)))));
        turn.flush();
    }

    private void awaitOldest() {
        turn.await(inFlight.removeFirst());
        ended++;
        openSlots();
    }

    /** A write's copies run a whole ring ahead of the device, and a read's follow it. */
    private void openSlots() {
        copier.open(transfer.toDevice() ? ended + SLOTS : ended);
    }

    /** After a failure the ring must not go to another transfer while the driver is still at it. */
    private void abandon() {
        // The failure that led here is the one to report.
        Failures secondary = new Failures();
        for (Handle.Event event : inFlight) {
            secondary.attempt(() -> turn.await(event));
        }
    }
}
