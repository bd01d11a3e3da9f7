package dev.clockwise.internal.transfer;

import dev.clockwise.internal.driver.Handle;
import dev.clockwise.internal.driver.HostPointer;
import dev.clockwise.internal.util.Failures;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.Semaphore;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A bounded set of staging areas of one kind, each made when first needed and used by one transfer at a time. */
final class Staging {
    /** An area; {@code pinned} is the buffer that it is a mapping of, unless it is ordinary direct memory. */
    record Area(ByteBuffer bytes, HostPointer pointer, Handle.@Nullable Memory pinned) {
        ByteBuffer part(long offset, long count) {
            return bytes.slice((int) offset, (int) count).order(ByteOrder.nativeOrder());
        }
    }

    private final Supplier<Area> factory;
    private final Semaphore available;
    private final Deque<Area> idle = new ArrayDeque<>();

    Staging(int most, Supplier<Area> factory) {
        this.factory = factory;
        this.available = new Semaphore(most);
    }

    Area take() {
        available.acquireUninterruptibly();
        Area area = poll();
        return area != null ? area : Failures.orUndo(factory, available::release);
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
