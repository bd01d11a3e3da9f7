package dev.clockwise.internal.run;

import dev.clockwise.internal.data.HostData;
import dev.clockwise.internal.util.Words;
import java.lang.invoke.SwitchPoint;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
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
    private final Visits visits = new Visits();
    // Written with the context's lock held. A stale value does not let any thread in.
    private @Nullable Thread opener = OPENERS_CLOSE.hasBeenInvalidated() ? null : Thread.currentThread();

    GuardedBytes(Resource resource, ByteBuffer bytes) {
        this.resource = resource;
        this.bytes = bytes;
    }

    /** Checks again, so that a thread which has passed the check has this class on its stack. */
    private static final class Unannounced {
        private Unannounced() {}

        static long load(GuardedBytes memory, int position, int size) {
            return memory.trustsCaller()
                    ? Words.get(memory.bytes, position, size)
                    : memory.loadAnnounced(position, size);
        }

        static void store(GuardedBytes memory, int position, int size, long bits) {
            if (memory.trustsCaller()) {
                Words.put(memory.bytes, position, size, bits);
            } else {
                memory.storeAnnounced(position, size, bits);
            }
        }
    }

    private boolean trustsCaller() {
        return opener == Thread.currentThread() && !OPENERS_CLOSE.hasBeenInvalidated();
    }

    public long load(int position, int size) {
        return trustsCaller() ? Unannounced.load(this, position, size) : loadAnnounced(position, size);
    }

    public void store(int position, int size, long bits) {
        if (trustsCaller()) {
            Unannounced.store(this, position, size, bits);
        } else {
            storeAnnounced(position, size, bits);
        }
    }

    private long loadAnnounced(int position, int size) {
        Visits.Regular visit = visits.enter();
        try {
            resource.requireOpen();
            return Words.get(bytes, position, size);
        } finally {
            visits.leave(visit);
        }
    }

    private void storeAnnounced(int position, int size, long bits) {
        Visits.Regular visit = visits.enter();
        try {
            resource.requireOpen();
            Words.put(bytes, position, size, bits);
        } finally {
            visits.leave(visit);
        }
    }

    public void copy(int position, HostData host, boolean stores) {
        visits.enterLocked();
        try {
            resource.requireOpen();
            ByteBuffer chunk = bytes.slice(position, (int) host.bytes()).order(ByteOrder.nativeOrder());
            if (stores) {
                host.copyTo(0, chunk);
            } else {
                host.copyFrom(0, chunk);
            }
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
