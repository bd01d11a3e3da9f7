package dev.clockwise.internal.transfer;

import dev.clockwise.internal.driver.Block;
import dev.clockwise.internal.driver.Driver;
import dev.clockwise.internal.driver.Enqueuer;
import dev.clockwise.internal.driver.Handle;
import dev.clockwise.internal.driver.HostPointer;
import dev.clockwise.internal.util.Failures;
import dev.clockwise.trace.ResourceKind;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.Semaphore;
import java.util.function.Supplier;

/** A bounded set of pinned slots of one size, each made when first needed and mapped until {@link #close}. */
final class Staging {
    /** A slot, which one thread has to itself between {@link #take} and {@link #giveBack}. */
    record Slot(Handle.Memory memory, ByteBuffer bytes, HostPointer pointer) {
        ByteBuffer first(long count) {
            return bytes.slice(0, (int) count).order(ByteOrder.nativeOrder());
        }
    }

    private final Driver driver;
    private final Handle.Context context;
    private final Supplier<Handle.Queue> queue;
    private final int slotBytes;
    private final Semaphore available;
    private final Deque<Slot> idle = new ConcurrentLinkedDeque<>();

    Staging(Driver driver, Handle.Context context, Supplier<Handle.Queue> queue, int slotBytes, int maxSlots) {
        this.driver = driver;
        this.context = context;
        this.queue = queue;
        this.slotBytes = slotBytes;
        this.available = new Semaphore(maxSlots);
    }

    Slot take() {
        available.acquireUninterruptibly();
        Slot slot = idle.pollLast();
        return slot != null ? slot : Failures.orUndo(this::create, available::release);
    }

    void giveBack(Slot slot) {
        idle.addLast(slot);
        available.release();
    }

    private Slot create() {
        Handle.Memory memory = driver.memory().createPinned(context, ResourceKind.STAGING, slotBytes);
        ByteBuffer bytes = Failures.orUndo(
                () -> enqueuer().map(memory, Block.linear(1, 0, slotBytes), true), () -> driver.release(memory));
        return new Slot(memory, bytes, HostPointer.to(bytes, 0));
    }

    private Enqueuer enqueuer() {
        return new Enqueuer(driver, queue.get(), List.of(), false);
    }

    /** Frees the slots, none of which may be in use. */
    void close(Failures failures) {
        for (Slot slot = idle.poll(); slot != null; slot = idle.poll()) {
            Slot closing = slot;
            failures.attempt(() -> enqueuer().unmap(closing.memory, closing.bytes));
            failures.attempt(() -> driver.release(closing.memory));
        }
    }
}
