package dev.clockwise.internal.run;

import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;
import java.util.concurrent.locks.StampedLock;
import org.jspecify.annotations.Nullable;

/**
 * Keeps native memory from being freed while a thread reads or writes it. A thread enters, checks that the memory is open, and leaves.
 *
 * <p>A lock would cost ten times as much as the access itself, so a thread that comes often gets a flag that it sets without a fence.
 * The thread that frees the memory makes up for the fence by having the JVM stop each such thread for a moment, which is how the JDK
 * closes a shared arena.
 */
final class Visits {
    /** So many visits cost more under the lock than stopping a thread does. */
    private static final int FREQUENT = 10_000;

    private static final int SLOTS = 64;

    private final StampedLock lock = new StampedLock();
    // Each slot is written under this object's monitor, and matters to no thread but the one in it.
    private final @Nullable Regular[] regulars = new Regular[SLOTS];
    // Racy, and only a hint.
    private int lockedVisits;

    /** A thread that comes often. */
    @SuppressWarnings("UnusedVariable") // the padding keeps two threads' flags out of one cache line
    static final class Regular {
        private static final AtomicIntegerFieldUpdater<Regular> INSIDE =
                AtomicIntegerFieldUpdater.newUpdater(Regular.class, "inside");

        private final Thread thread = Thread.currentThread();
        private volatile int inside;
        private long pad1, pad2, pad3, pad4, pad5, pad6, pad7;
    }

    /** Returns what to give to {@link #leave}. */
    @Nullable
    Regular enter() {
        Thread current = Thread.currentThread();
        int slot = (int) current.threadId() & (SLOTS - 1);
        Regular regular = regulars[slot];
        if (regular != null && regular.thread == current) {
            Regular.INSIDE.lazySet(regular, 1);
            return regular;
        }
        if (++lockedVisits > FREQUENT) {
            lockedVisits = 0;
            enrol(slot);
        }
        enterLocked();
        return null;
    }

    /** Enters for a visit that may be long, and that ends with {@code leave(null)}. */
    void enterLocked() {
        lock.asReadLock().lock();
    }

    private synchronized void enrol(int slot) {
        Regular earlier = regulars[slot];
        if (earlier == null || !earlier.thread.isAlive()) {
            regulars[slot] = new Regular();
        }
    }

    void leave(@Nullable Regular regular) {
        if (regular == null) {
            lock.asReadLock().unlock();
        } else {
            Regular.INSIDE.lazySet(regular, 0);
        }
    }

    /** Waits for the visits that began before the memory was closed. */
    synchronized void awaitEnd() {
        lock.unlockWrite(lock.writeLock());
        for (Regular regular : regulars) {
            if (regular != null && regular.thread != Thread.currentThread()) {
                // From here on either its flag shows, or it has yet to check and will find the memory closed.
                StackTraceElement[] unused = regular.thread.getStackTrace();
                while (regular.inside != 0) {
                    Polling.giveWay();
                }
            }
        }
    }
}
