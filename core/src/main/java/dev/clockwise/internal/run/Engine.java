package dev.clockwise.internal.run;

import dev.clockwise.error.ClException;
import dev.clockwise.internal.driver.Codes;
import dev.clockwise.internal.driver.DeviceSpec;
import dev.clockwise.internal.driver.Driver;
import dev.clockwise.internal.driver.Handle;
import dev.clockwise.internal.transfer.Transfers;
import dev.clockwise.internal.util.Daemons;
import dev.clockwise.internal.util.Failures;
import dev.clockwise.internal.util.Settings;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The state that all parts of one context share, and the one lock that guards it. The lock is held for enqueueing and
 * releasing, and is let go for waits, apart from the short ones after a failure and in freeing a queue.
 */
public final class Engine {
    private static final Logger LOG = LoggerFactory.getLogger(Engine.class);
    private static final long NAP_NANOS = 50_000;
    private static final int MOST_NAPS = 20;

    final Driver driver;
    final Handle.Context handle;
    final Observers observers;
    final Transfers transfers;
    final Waiter waiter;
    final Pool pool;
    final boolean debug = Settings.isOn("debug");
    final Set<Resource> open = new LinkedHashSet<>();
    final List<Lane> lanes = new ArrayList<>();
    final List<Lane> ownLanes = new ArrayList<>();
    final Set<Ticket> userEvents = ConcurrentHashMap.newKeySet();
    final AtomicInteger builds = new AtomicInteger();

    private final List<DeviceSpec> devices;
    private final ReentrantLock lock = new ReentrantLock();
    private final Condition changed = lock.newCondition();
    private final Deque<Resource> unused = new ArrayDeque<>();
    private final List<Thread> threads = new ArrayList<>();
    private int callsOutsideLock;
    private volatile boolean closing;
    private volatile boolean closed;

    /** Takes over the handle. */
    public Engine(Driver driver, Handle.Context handle, List<DeviceSpec> devices) {
        this.driver = driver;
        this.handle = handle;
        this.devices = devices;
        this.observers = new Observers(this);
        this.transfers = new Transfers(driver, handle, devices.get(0));
        this.waiter = new Waiter(this);
        this.pool = new Pool(driver, devices);
        ExitHook.watch(this);
    }

    public Driver driver() {
        return driver;
    }

    public Handle.Context handle() {
        return handle;
    }

    public List<DeviceSpec> devices() {
        return devices;
    }

    public Observers observers() {
        return observers;
    }

    /** Returns a number by which hashes of this context's data differ from another's. */
    public long salt() {
        return System.identityHashCode(this);
    }

    public void requireOpen() {
        if (closing) {
            throw new IllegalStateException("The context is closed, with all that was made from it; create a new one");
        }
    }

    public <T extends @Nullable Object> T locked(Supplier<T> body) {
        lock();
        try {
            return body.get();
        } finally {
            unlock();
        }
    }

    public void runLocked(Runnable body) {
        lock();
        try {
            body.run();
        } finally {
            unlock();
        }
    }

    /** Runs slow driver calls without the lock, while the context is kept from closing under them. */
    public <T> T whileOpen(Supplier<T> body) {
        return locked(() -> {
            requireOpen();
            return unlocked(body);
        });
    }

    /** Keeps the context from closing, and the JVM from exiting under the compiler, until {@link #endBuild}. */
    public void beginBuild() {
        lock();
        try {
            requireOpen();
            callsOutsideLock++;
            builds.incrementAndGet();
        } finally {
            unlock();
        }
    }

    public void endBuild() {
        lock();
        try {
            builds.decrementAndGet();
            callReturned();
        } finally {
            unlock();
        }
    }

    private void callReturned() {
        if (--callsOutsideLock == 0 && closing) {
            signal();
        }
    }

    /** Describes what is still open, and in debug mode where each was made. */
    public List<String> openObjects() {
        return locked(() -> open.stream().flatMap(Resource::describeTree).toList());
    }

    void lock() {
        lock.lock();
    }

    /**
     * Takes the lock for a thread that can afford to come late. It sleeps rather than queues, since waking it would cost the holder as
     * much as a launch does, for every launch.
     */
    void lockAtLeisure() {
        for (int naps = 0; naps < MOST_NAPS; naps++) {
            if (lock.tryLock()) {
                return;
            }
            LockSupport.parkNanos(NAP_NANOS);
        }
        lock.lock();
    }

    /** Runs {@code body} locked, unless a driver call of another thread holds the lock for more than a moment. */
    void runIfFree(Runnable body) {
        boolean interrupted = Thread.interrupted();
        try {
            if (lock.tryLock(10, TimeUnit.MILLISECONDS)) {
                try {
                    body.run();
                } finally {
                    unlock();
                }
            }
        } catch (InterruptedException e) {
            interrupted = true;
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    void unlock() {
        try {
            if (!unused.isEmpty() && lock.getHoldCount() == 1) {
                freeUnusedQuietly();
            }
        } finally {
            lock.unlock();
        }
    }

    /** Lets go of the lock for a call that may block. Anything may have changed by the time it returns. */
    <T extends @Nullable Object> T unlocked(Supplier<T> body) {
        callsOutsideLock++;
        unlock();
        try {
            return body.get();
        } finally {
            lock();
            callReturned();
        }
    }

    /** Makes a blocking driver call without the lock, and returns its failure if it has one. */
    @Nullable
    ClException block(Runnable call) {
        return this.<@Nullable ClException>unlocked(() -> {
            try {
                call.run();
                return null;
            } catch (ClException e) {
                return e;
            }
        });
    }

    void awaitUntil(BooleanSupplier condition) {
        awaitUntil(changed, condition);
    }

    void awaitUntil(Condition signal, BooleanSupplier condition) {
        while (!condition.getAsBoolean()) {
            if (unused.isEmpty()) {
                signal.awaitUninterruptibly();
            } else {
                freeUnusedQuietly();
            }
        }
    }

    Condition newCondition() {
        return lock.newCondition();
    }

    void signal() {
        changed.signalAll();
    }

    /** Starts a thread that runs locked, and that {@link #close} waits for. */
    void spawn(String job, Runnable body) {
        threads.removeIf(thread -> !thread.isAlive());
        Thread thread = Daemons.thread(job, () -> runLocked(body));
        threads.add(thread);
        thread.start();
    }

    /** Frees a resource at the next safe moment, which the middle of collecting events is not. */
    void freeSoon(Resource resource) {
        unused.add(resource);
    }

    void freeUnused(Failures failures) {
        for (Resource resource = unused.poll(); resource != null; resource = unused.poll()) {
            resource.freeNow(failures);
        }
    }

    private void freeUnusedQuietly() {
        Failures failures = new Failures();
        freeUnused(failures);
        try {
            failures.throwFirst();
        } catch (ClException e) {
            LOG.warn("Could not release something that was closed while in use", e);
        }
    }

    boolean isClosed() {
        return closed;
    }

    /** Finishes all work and releases everything, whatever fails on the way. */
    public void close() {
        Failures failures = new Failures();
        List<Thread> ending = locked(() -> {
            if (closing) {
                awaitUntil(() -> closed);
            } else {
                closing = true;
                observers.contextCloses();
                finishWork(failures);
                releaseEverything(failures);
            }
            return List.copyOf(threads);
        });
        ending.forEach(Daemons::join);
        ExitHook.forget(this);
        failures.throwFirst();
    }

    private void finishWork(Failures failures) {
        List.copyOf(userEvents).forEach(event -> event.failByUser("its context was closed", null));
        lanes.forEach(lane -> lane.backlog.abandonWaitsForUsers());
        for (Lane lane : List.copyOf(lanes)) {
            failures.attempt(() -> finishForClose(lane));
        }
        awaitUntil(() -> callsOutsideLock == 0);
    }

    private static void finishForClose(Lane lane) {
        try {
            lane.finishAndThrow(false);
        } catch (ClException e) {
            // Whoever failed a user event, or closed the context over an open one, knows already.
            if (e.code() != Codes.DEPENDENCY_FAILED) {
                throw e;
            }
        }
    }

    private void releaseEverything(Failures failures) {
        List<Resource> newestFirst = new ArrayList<>(open);
        Collections.reverse(newestFirst);
        newestFirst.forEach(Resource::markClosed);
        while (!unused.isEmpty() || !lanes.isEmpty()) {
            freeUnused(failures);
            // Freeing a mapping enqueues its unmap, and another thread may be on its way out of a wait.
            List.copyOf(lanes).forEach(Lane::drain);
            awaitUntil(() -> callsOutsideLock == 0);
            pauseIfIdle();
        }
        failures.attempt(pool::empty);
        transfers.close(failures);
        failures.attempt(() -> driver.release(handle));
        closed = true;
        waiter.close();
        signal();
    }

    private void pauseIfIdle() {
        if (unused.isEmpty() && !lanes.isEmpty()) {
            block(Polling::giveWay);
        }
    }
}
