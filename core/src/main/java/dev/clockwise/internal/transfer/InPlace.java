package dev.clockwise.internal.transfer;

import dev.clockwise.internal.driver.Enqueuer;
import dev.clockwise.trace.Timing;
import java.nio.ByteBuffer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One large transfer to or from memory that is the host's own: it is mapped, which moves nothing, and several threads copy it. */
final class InPlace {
    /** A mapping must be under 2 GiB. */
    private static final int CHUNK_BYTES = 1 << 30;

    private InPlace() {}

    /** Returns the timing from the first map to the last unmap, if the route asks for it. */
    static @Nullable Timing run(Route route, Transfer transfer, CopyThreads threads) {
        // One at a time for each buffer, since drivers confuse mappings that start together.
        synchronized (transfer.memory().mapLock) {
            return alone(route, transfer, threads);
        }
    }

    private static @Nullable Timing alone(Route route, Transfer transfer, CopyThreads threads) {
        Timing all = null;
        for (Chunk chunk : Chunk.split(transfer.block(), CHUNK_BYTES)) {
            Enqueuer map = route.begin();
            ByteBuffer mapped = map.map(transfer.memory(), chunk.block(), !transfer.toDevice(), transfer.toDevice());
            try {
                all = Route.span(all, route.end(map));
                copy(transfer, chunk, mapped, threads);
            } finally {
                all = Route.span(all, unmap(route, transfer, mapped));
            }
        }
        return all;
    }

    private static void copy(Transfer transfer, Chunk chunk, ByteBuffer mapped, CopyThreads threads) {
        RingCopier copier = new RingCopier(transfer, List.of(chunk), mapped);
        try {
            copier.open(1);
            threads.offer(copier, mapped.capacity());
            copier.complete(0);
        } finally {
            copier.stop();
        }
    }

    private static @Nullable Timing unmap(Route route, Transfer transfer, ByteBuffer mapped) {
        Enqueuer unmap = route.beginWithEvent();
        unmap.unmap(transfer.memory(), mapped);
        return route.await(unmap);
    }
}
