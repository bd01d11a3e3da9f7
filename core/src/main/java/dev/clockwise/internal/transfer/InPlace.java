package dev.clockwise.internal.transfer;

import dev.clockwise.internal.driver.Enqueuer;
import dev.clockwise.trace.Timing;
import java.nio.ByteBuffer;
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
                RingCopier.copyWhole(transfer.copy(), chunk, mapped, threads);
            } finally {
                all = Route.span(all, unmap(route, transfer, mapped));
            }
        }
        return all;
    }

    private static @Nullable Timing unmap(Route route, Transfer transfer, ByteBuffer mapped) {
        Enqueuer unmap = route.beginWithEvent();
        unmap.unmap(transfer.memory(), mapped);
        return route.await(unmap);
    }
}
