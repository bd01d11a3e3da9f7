package dev.clockwise.internal.memory;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.clockwise.internal.context.NativeContext;
import dev.clockwise.internal.driver.DeviceSpec;
import dev.clockwise.internal.driver.Handle;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Scratch memory that waits for its next borrower. The oldest goes first when the pool is over its bounds. */
final class ScratchPool {
    private static final int MAX_SPARES = 64;
    private static final long MAX_BYTES = 4L << 30;
    private static final int SHARE_OF_DEVICE = 8;
    private static final int SIZES_PER_DOUBLING = 8;
    private static final int SMALLEST = 1024;

    /** A buffer, with the work of earlier borrowers that the next must come after. */
    record Spare(Handle.Memory handle, List<Fence> fences) {}

    /** Where a borrowed buffer goes back to, and how far each queue must get before it is done with it. */
    record Loan(ScratchPool pool, List<Fence> uses) {}

    private final NativeContext context;
    private final long maxBytes;

    @GuardedBy("context.lock")
    private final Deque<Spare> spares = new ArrayDeque<>();

    ScratchPool(NativeContext context) {
        this.context = context;
        this.maxBytes = Math.min(MAX_BYTES, context.leastOf(DeviceSpec::globalMemoryBytes) / SHARE_OF_DEVICE);
    }

    /** Rounds up by an eighth at most, so that requests of nearly the same size share their memory. */
    static long sizeClass(long bytes) {
        long step = Math.max(SMALLEST, Long.highestOneBit(bytes) / SIZES_PER_DOUBLING);
        return Math.ceilDiv(bytes, step) * step;
    }

    @Nullable
    Spare take(long size) {
        synchronized (context.lock) {
            for (Iterator<Spare> newestFirst = spares.descendingIterator(); newestFirst.hasNext(); ) {
                Spare spare = newestFirst.next();
                if (spare.handle.bytes() == size) {
                    newestFirst.remove();

                    return spare;
                }
            }
            return null;
        }
    }

    void keep(Spare spare) {
        synchronized (context.lock) {
            spares.addLast(spare);

            long bytes = 0;
            for (Spare kept : spares) {
                bytes += kept.handle.bytes();
            }
            while (spares.size() > MAX_SPARES || bytes > maxBytes) {
                bytes -= freeOldest();
            }
        }
    }

    /** Frees all spares, and returns whether there were any. */
    boolean empty() {
        synchronized (context.lock) {
            boolean hadSpares = !spares.isEmpty() && !context.isClosed();
            while (hadSpares && !spares.isEmpty()) {
                freeOldest();
            }
            return hadSpares;
        }
    }

    @GuardedBy("context.lock")
    private long freeOldest() {
        Handle.Memory oldest = spares.removeFirst().handle;
        context.driver().release(oldest);
        return oldest.bytes();
    }
}
