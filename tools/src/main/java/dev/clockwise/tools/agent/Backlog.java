package dev.clockwise.tools.agent;

import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Carries calls from the hooks to the replaying thread. That thread may be waiting for a collection which a hook's caller
 * holds up, so no hook waits for it for long. It uses a monitor, because the JDK's queues and locks allocate.
 */
final class Backlog {
    private static final int CAPACITY = 8192;
    private static final int MOST_THREADS = 1024;
    private static final long PATIENCE_NANOS = 5_000_000;
    private static final long LAST_PATIENCE_NANOS = 3_000_000_000L;

    private final Call[] free = new Call[CAPACITY + MOST_THREADS];
    private final Call[] made = new Call[CAPACITY];
    private final AtomicInteger settling = new AtomicInteger();
    private int freeCount;
    private long added;
    private volatile long taken;
    private long missed;
    private volatile @Nullable Thread replayer;

    private volatile long passes;

    /** How far the replayer was when a hook last dropped its call. */
    private volatile long givenUpAt = -1;

    Backlog(DispatchTable anyDriver) {
        long memory = Native.reserve((long) free.length * Call.NATIVE_BYTES);
        while (freeCount < free.length) {
            free[freeCount] = new Call(memory + (long) freeCount * Call.NATIVE_BYTES, anyDriver);
            freeCount++;
        }
    }

    void replayedBy(Thread thread) {
        replayer = thread;
    }

    synchronized @Nullable Call borrow() {
        if (freeCount == 0) {
            missed++;
            return null;
        }
        return free[--freeCount];
    }

    synchronized void giveBack(Call call) {
        call.thread = null;
        free[freeCount++] = call;
    }

    /** Returns false if no room was made in time. */
    boolean add(Call call) {
        // The caller may pin an array that holds up the replayer, so it is slowed down long before it must be stopped.
        long start = System.nanoTime();
        while (size() >= CAPACITY / 2 && givenUpAt != taken && System.nanoTime() - start < PATIENCE_NANOS) {
            prod();
        }
        while (!offer(call)) {
            if (givenUpAt == taken || System.nanoTime() - start > LAST_PATIENCE_NANOS) {
                givenUpAt = taken;
                noteMissed();
                return false;
            }
            prod();
        }
        return true;
    }

    private synchronized boolean offer(Call call) {
        if (added - taken == CAPACITY) {
            return false;
        }
        made[(int) (added++ % CAPACITY)] = call;
        return true;
    }

    synchronized void noteMissed() {
        missed++;
    }

    synchronized long missed() {
        return missed;
    }

    synchronized int size() {
        return (int) (added - taken);
    }

    /** Returns the oldest call, of which {@link #size} has told. */
    synchronized Call take() {
        return made[(int) (taken++ % CAPACITY)];
    }

    @SuppressWarnings("NonAtomicVolatileUpdate") // only the replayer writes it
    void passEnded() {
        passes++;
    }

    /** Waits until the replayer has taken in all calls so far, and has let go of the events that have finished. */
    void settle() {
        settling.incrementAndGet();
        // A pass that is under way may have begun too early.
        long goal = passes + 2;
        long start = System.nanoTime();
        while (passes < goal && System.nanoTime() - start < LAST_PATIENCE_NANOS) {
            prod();
        }
        settling.decrementAndGet();
    }

    boolean isSettling() {
        return settling.get() > 0;
    }

    private void prod() {
        LockSupport.unpark(replayer);
        Native.nap();
    }
}
