package dev.clockwise.internal.transfer;

import dev.clockwise.error.ClException;
import dev.clockwise.internal.driver.Handle;
import dev.clockwise.internal.driver.HostPointer;
import dev.clockwise.internal.util.Failures;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** A bounded set of staging areas of one kind, each made when first needed and used by one transfer at a time. */
final class Staging {
    /** An area; {@code pinned} is the buffer that it is a mapping of, unless it is ordinary direct memory. */
    record Area(ByteBuffer bytes, HostPointer pointer, Handle.@Nullable Memory pinned) {}

    /** Pinning a byte takes about as long as staging so many saves. */
    private static final int PAYBACK = 5;
    /** However little a transfer moves, it saves as much as one of this size. */
    private static final int LEAST_SAVING_BYTES = 4096;

    private final int areaBytes;
    private final IntFunction<Area> factory;
    private final AtomicLong movedBytes = new AtomicLong();
    private final Semaphore available;
    private final Deque<Area> idle = new ArrayDeque<>();

    Staging(int most, int areaBytes, IntFunction<Area> factory) {
        this.areaBytes = areaBytes;
        this.factory = factory;
        this.available = new Semaphore(most);
    }

    /**
     * Returns an area for a transfer that can do without, once there have been enough of those to pay for it. A program that makes only a
     * few is spared the pinning.
     */
    @Nullable
    Area takeIfItPays(long bytes) {
        long enough = (long) PAYBACK * areaBytes;
        if (movedBytes.get() < enough && movedBytes.addAndGet(Math.max(LEAST_SAVING_BYTES, bytes)) < enough) {
            return null;
        }
        try {
            return take();
        } catch (ClException e) {
            // Memory that cannot be pinned costs speed alone. Any other fault shows in the transfer itself.
            movedBytes.set(0);
            return null;
        }
    }

    Area take() {
        available.acquireUninterruptibly();
        Area area = poll();
        return area != null ? area : Failures.orUndo(() -> factory.apply(areaBytes), available::release);
    }

    void giveBack(Area area) {
        synchronized (this) {
            idle.addLast(area);
        }
        available.release();
    }

    /** Removes an idle area. */
    synchronized @Nullable Area poll() {
        return idle.pollLast();
    }
}
