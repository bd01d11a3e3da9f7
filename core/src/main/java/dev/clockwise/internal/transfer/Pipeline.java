package dev.clockwise.internal.transfer;

import dev.clockwise.internal.driver.Enqueuer;
import dev.clockwise.internal.driver.Handle;
import dev.clockwise.internal.util.Failures;
import dev.clockwise.trace.Timing;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One large transfer through a ring of pinned slots. The caller makes all driver calls and keeps the bus busy, while other threads
 * fill or empty the slots around the ones in flight.
 */
final class Pipeline {
    static final int SLOTS = 6;
    /** With fewer chunks in flight, the bus would idle while the caller makes its calls. */
    private static final int IN_FLIGHT = 3;

    private static final int SMALLEST_CHUNK_BYTES = 1 << 20;
    private static final int LARGEST_CHUNK_BYTES = 8 << 20;
    private static final int CHUNKS_WANTED = 8;
    static final int SHORT_RING_BYTES = SLOTS * SMALLEST_CHUNK_BYTES;
    static final int LONG_RING_BYTES = SLOTS * LARGEST_CHUNK_BYTES;

    private final Route route;
    private final Transfer transfer;
    private final Staging.Area ring;
    private final List<Chunk> chunks;
    private final RingCopier copier;
    private final Deque<Handle.Event> inFlight = new ArrayDeque<>();
    private @Nullable Timing timing;

    Pipeline(Route route, Transfer transfer, Staging.Area ring) {
        this.route = route;
        this.transfer = transfer;
        this.ring = ring;
        // The first chunk's copy overlaps nothing, so a shorter transfer has smaller chunks.
        long chunkBytes = Math.max(
                SMALLEST_CHUNK_BYTES,
                Math.min(slotOffset(ring.bytes(), 1), transfer.block().bytes() / CHUNKS_WANTED));
        this.chunks = Chunk.split(transfer.block(), chunkBytes);
        this.copier = new RingCopier(transfer.copy(), chunks, ring.bytes());
    }

    static boolean isOneChunk(long bytes) {
        return bytes <= SMALLEST_CHUNK_BYTES;
    }

    /** Returns whether a short ring serves a transfer as well as a long one. */
    static boolean isShort(long bytes) {
        return bytes <= 2L * CHUNKS_WANTED * SMALLEST_CHUNK_BYTES;
    }

    static long slotOffset(ByteBuffer ring, int chunk) {
        return (long) (chunk % SLOTS) * (ring.capacity() / SLOTS);
    }

    /** Returns the timing of all chunks together, if the route asks for it. */
    @Nullable
    Timing run(CopyThreads threads) {
        try {
            copier.open(transfer.toDevice() ? SLOTS : 0);
            if (chunks.size() > 1) {
                threads.offer(copier, transfer.block().bytes());
            }
            if (transfer.toDevice()) {
                write();
            } else {
                read();
            }
            return timing;
        } finally {
            copier.stop();
            abandon();
        }
    }

    private void write() {
        int ended = 0;
        for (int chunk = 0; chunk < chunks.size(); chunk++) {
            // While other threads finish this chunk, the rest can be given the slots that have come free.
            while (!inFlight.isEmpty() && (inFlight.size() == IN_FLIGHT || !copier.help(chunk))) {
                awaitOldest();
                copier.open(++ended + SLOTS);
            }
            copier.complete(chunk);
            enqueue(chunk);
        }
        while (!inFlight.isEmpty()) {
            awaitOldest();
        }
    }

    private void read() {
        int ended = 0;
        for (int chunk = 0; chunk < chunks.size(); chunk++) {
            int occupant = chunk - SLOTS;
            // While other threads empty this slot, the rest can be given the chunks that have arrived.
            while (!inFlight.isEmpty() && (inFlight.size() == IN_FLIGHT || (occupant >= 0 && !copier.help(occupant)))) {
                awaitOldest();
                copier.open(++ended);
            }
            if (occupant >= 0) {
                copier.complete(occupant);
            }
            enqueue(chunk);
        }
        while (!inFlight.isEmpty()) {
            awaitOldest();
            copier.open(++ended);
        }
        for (int chunk = Math.max(0, chunks.size() - SLOTS); chunk < chunks.size(); chunk++) {
            copier.complete(chunk);
        }
    }

    private void enqueue(int chunk) {
        Enqueuer enqueuer = route.beginWithEvent();
        enqueuer.transfer(
                transfer.toDevice(),
                false,
                transfer.memory(),
                chunks.get(chunk).block(),
                ring.pointer().plus(slotOffset(ring.bytes(), chunk)));
        inFlight.add(enqueuer.takeEvent());
        route.driver().contexts().flush(route.queue());
    }

    private void awaitOldest() {
        Handle.Event event = inFlight.getFirst();
        route.driver().events().await(event);
        if (route.timed()) {
            timing = Route.span(timing, route.driver().events().timing(event));
        }
        route.driver().release(inFlight.removeFirst());
    }

    /** After a failure the ring must not go to another transfer while the driver is still at it. */
    private void abandon() {
        // The failure that led here is the one to report.
        Failures secondary = new Failures();
        for (Handle.Event event : inFlight) {
            secondary.attempt(() -> route.driver().events().await(event));
            secondary.attempt(() -> route.driver().release(event));
        }
    }
}
