package dev.clockwise.internal.transfer;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.clockwise.error.ClException;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** A bounded set of pinned staging areas of one size, each used by one transfer at a time. They last as long as their context. */
final class PinnedAreas {
    /** Pinning a byte takes about as long as staging so many saves. */
    private static final int PAYBACK = 5;

    /** However little a transfer moves, it saves as much as one of this size. */
    private static final int LEAST_SAVING_BYTES = 16 << 10;

    private final int areaBytes;
    private final IntFunction<MemorySegment> factory;

    @GuardedBy("this")
    private final Deque<MemorySegment> idle = new ArrayDeque<>();

    @GuardedBy("this")
    private int unmade;

    @GuardedBy("this")
    private long movedBytes;

    PinnedAreas(int most, int areaBytes, IntFunction<MemorySegment> factory) {
        this.areaBytes = areaBytes;
        this.factory = factory;
        this.unmade = most;
    }

    /** Returns an area once there have been enough transfers to pay for it, or null. It never waits for one to come back. */
    @Nullable
    MemorySegment takeIfItPays(long bytes) {
        synchronized (this) {
            movedBytes += Math.max(LEAST_SAVING_BYTES, bytes);
            if (!idle.isEmpty() || unmade == 0 || movedBytes < (long) PAYBACK * areaBytes) {
                return idle.pollLast();
            }
            unmade--;
        }
        try {
            return factory.apply(areaBytes);
        } catch (ClException e) {
            // Memory that cannot be pinned costs speed alone. Any other fault shows in the transfer itself.
            synchronized (this) {
                unmade++;
                movedBytes = 0;
            }
            return null;
        }
    }

    synchronized void giveBack(MemorySegment area) {
        idle.addLast(area);
    }
}
