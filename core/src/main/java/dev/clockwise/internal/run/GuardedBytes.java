package dev.clockwise.internal.run;

import dev.clockwise.internal.transfer.Copy;
import java.lang.invoke.SwitchPoint;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Native memory that no thread can touch once its resource is closed. Threads announce their {@link Visits}, which keeps the JIT compiler
 * from optimizing a loop. So the thread that opened it, and as a rule closes it, makes only checks that can be moved out of a loop.
 *
 * <p>If another thread closes it after all, such a loop would run on. That thread therefore invalidates a switch point, which makes the
 * JVM drop all code compiled on that assumption, running or not. From then on every thread in the JVM announces its visits.
 */
public final class GuardedBytes {
    private static final SwitchPoint OPENERS_CLOSE = new SwitchPoint();

    private final Resource resource;
    private final ByteBuffer bytes;
    private final NumberViews numbers;
    private final Visits visits = new Visits();
    // Written with the context's lock held. A stale value does not let any thread in.
    private @Nullable Thread opener = OPENERS_CLOSE.hasBeenInvalidated() ? null : Thread.currentThread();

    GuardedBytes(Resource resource, ByteBuffer bytes) {
        this.resource = resource;
        this.bytes = bytes;
        this.numbers = NumberViews.of(bytes);
    }

    /** Checks again, so that a thread which has passed the check has this class on its stack. */
    private static final class Unannounced {
        private Unannounced() {}

        static long load(GuardedBytes memory, int index, int size) {
            return memory.trustsCaller() ? memory.numbers.get(index, size) : memory.loadAnnounced(index, size);
        }

        static void store(GuardedBytes memory, int index, int size, long bits) {
            if (memory.trustsCaller()) {
                memory.numbers.put(index, size, bits);
            } else {
                memory.storeAnnounced(index, size, bits);
            }
        }
    }

    private boolean trustsCaller() {
        return opener == Thread.currentThread() && !OPENERS_CLOSE.hasBeenInvalidated();
    }

    /** Returns one of the numbers of {@code size} bytes that the memory is taken to hold. */
    public long load(int index, int size) {
        return trustsCaller() ? Unannounced.load(this, index, size) : loadAnnounced(index, size);
    }

    public void store(int index, int size, long bits) {
        if (trustsCaller()) {
            Unannounced.store(this, index, size, bits);
        } else {
            storeAnnounced(index, size, bits);
        }
    }

    private long loadAnnounced(int index, int size) {
        Visits.Regular visit = visits.enter();
        try {
            resource.requireOpen();
            return numbers.get(index, size);
        } finally {
            visits.leave(visit);
        }
    }

    private void storeAnnounced(int index, int size, long bits) {
        Visits.Regular visit = visits.enter();
        try {
            resource.requireOpen();
            numbers.put(index, size, bits);
        } finally {
            visits.leave(visit);
        }
    }

    public void copy(int position, Copy copy) {
        visits.enterLocked();
        try {
            resource.requireOpen();
            resource.engine.transfers.copy(copy, bytes, position);
        } finally {
            visits.leave(null);
        }
    }

    /** Ends the opener's trust. Called by the thread that has just closed the resource. */
    void close() {
        Thread trusted = opener;
        opener = null;
        if (trusted != null && trusted != Thread.currentThread() && trusted.isAlive()) {
            SwitchPoint.invalidateAll(new SwitchPoint[] {OPENERS_CLOSE});
            while (Arrays.stream(trusted.getStackTrace())
                    .anyMatch(frame -> frame.getClassName().equals(Unannounced.class.getName()))) {
                Polling.giveWay();
            }
        }
    }

    /** Waits for the accesses that began before the close. */
    void awaitEnd() {
        visits.awaitEnd();
    }
}
