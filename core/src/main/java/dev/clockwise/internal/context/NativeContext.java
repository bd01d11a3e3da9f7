package dev.clockwise.internal.context;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.clockwise.error.ClException;
import dev.clockwise.internal.driver.Codes;
import dev.clockwise.internal.driver.DeviceSpec;
import dev.clockwise.internal.driver.Driver;
import dev.clockwise.internal.driver.Handle;
import dev.clockwise.internal.util.Failures;
import dev.clockwise.internal.util.Polling;
import dev.clockwise.internal.util.Settings;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.SequencedSet;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * A driver's context, with the one lock that guards all that is made from it.
 *
 * <p><b>Nothing waits under the lock.</b> It is held to enqueue, to release and to keep the books. Waits and status queries run without
 * it, as {@linkplain #unlessClosed counted calls}, and the context releases nothing while one is under way. The locks of two contexts
 * are never held together.
 *
 * <p><b>An {@code Error} stops the context.</b> A full heap or stack can strike between any two steps of the bookkeeping, and in the
 * code that would undo them. So nothing is undone: the context is marked as {@linkplain #breakdown broken}, every wait and later call
 * fails, and closing releases what the driver's ledger lists. The lock is a monitor because the JVM lets go of one whatever is thrown.
 */
public final class NativeContext {
    public final Object lock = new Object();

    /** What stopped it. Callers assign it directly, because a thread whose stack has overflowed can call nothing. */
    public volatile @Nullable Throwable breakdown;

    private final Driver driver;
    private final Handle.Context handle;
    private final List<DeviceSpec> devices;
    private final Listeners listeners;
    private final boolean debug = Settings.isOn("debug");
    private final Object closeLock = new Object();
    private volatile Phase phase = Phase.OPEN;
    private volatile boolean breakdownIsUnheard;

    @GuardedBy("lock")
    private final SequencedSet<Resource> open = new LinkedHashSet<>();

    @GuardedBy("lock")
    private int calls;

    private enum Phase {
        OPEN,
        /** New work is refused, and what was accepted runs to its end. */
        CLOSING,
        /** Only the closing thread may use the driver. */
        CLOSED
    }

    /** Takes over the handle. */
    public NativeContext(Driver driver, Handle.Context handle, List<DeviceSpec> devices) {
        this.driver = driver;
        this.handle = handle;
        this.devices = devices;
        this.listeners = new Listeners(driver);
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

    /** Returns the tightest of its devices' limits. */
    public long leastOf(ToLongFunction<DeviceSpec> limit) {
        return devices.stream().mapToLong(limit).min().orElseThrow();
    }

    public Listeners listeners() {
        return listeners;
    }

    public boolean isDebugging() {
        return debug;
    }

    /** Returns a number by which hashes of this context's data differ from another's. */
    public long salt() {
        return System.identityHashCode(this);
    }

    /** Returns whether it takes new work. */
    public boolean isOpen() {
        return phase == Phase.OPEN && breakdown == null;
    }

    public boolean isClosed() {
        return phase == Phase.CLOSED;
    }

    /** Returns whether what has not ended by now never will. */
    public boolean hasStopped() {
        return breakdown != null || isClosed();
    }

    public void requireOpen() {
        if (phase != Phase.OPEN) {
            throw new IllegalStateException("The context is closed, with all that was made from it; create a new one");
        }
        if (breakdown != null) {
            throw reasonForStopping();
        }
    }

    /** Returns the failure of all that the context has {@linkplain #hasStopped left unfinished}. */
    public ClException reasonForStopping() {
        Throwable cause = breakdown;
        ClException reason = cause == null
                ? new ClException(Codes.DEPENDENCY_FAILED, "its context was closed", null)
                : new ClException(
                        Codes.OUT_OF_RESOURCES,
                        "The context stopped working after " + cause + "; close it and create a new one",
                        cause);
        breakdownIsUnheard = false;
        return reason;
    }

    /** Stops the context for what one of its own threads has met, which the application has yet to hear of. */
    public void breakDownUnheard(Throwable cause) {
        if (breakdown == null) {
            breakdownIsUnheard = true;
            breakdown = cause;
        }
    }

    /** Changes the books under the lock. */
    public <T extends @Nullable Object> T atomically(Supplier<T> change) {
        synchronized (lock) {
            try {
                return change.get();
            } catch (Error e) {
                breakdown = e;
                throw e;
            }
        }
    }

    /** Runs new work without the lock, while the context is kept from releasing anything under it. */
    public <T> T whileOpen(Supplier<T> work) {
        synchronized (lock) {
            requireOpen();
            calls++;
        }
        try {
            return work.get();
        } finally {
            synchronized (lock) {
                calls--;
            }
        }
    }

    /** Does as {@link #whileOpen} for a step of work that has been accepted, and returns false if it is too late for that. */
    public boolean unlessClosed(BooleanSupplier step) {
        synchronized (lock) {
            if (isClosed()) {
                return false;
            }
            calls++;
        }
        try {
            return step.getAsBoolean();
        } finally {
            synchronized (lock) {
                calls--;
            }
        }
    }

    void own(Resource resource) {
        synchronized (lock) {
            open.add(resource);
        }
    }

    void disown(Resource resource) {
        synchronized (lock) {
            open.remove(resource);
        }
    }

    /** Describes what is still open, and in debug mode where each was made. */
    public List<String> openObjects() {
        synchronized (lock) {
            return open.stream().flatMap(Resource::describeTree).toList();
        }
    }

    /** Finishes all work and releases everything, whatever fails on the way. If an {@code Error} cuts it short, it can be called again. */
    public void close(Consumer<Failures> finishWork, Runnable endThreads) {
        Failures failures = new Failures();
        synchronized (closeLock) {
            if (advance(Phase.OPEN, Phase.CLOSING)) {
                listeners.contextCloses();
            }
            if (!hasStopped()) {
                failures.attempt(() -> finishWork.accept(failures));
            }
            Polling.until(() -> isClosed() || advance(Phase.CLOSING, Phase.CLOSED));
            endThreads.run();
            // No thread may still be able to reach memory that is about to be unmapped.
            for (Resource resource : markAllClosed()) {
                resource.revoke();
            }
            if (breakdown != null) {
                driver.finishAll(failures);
            }
            driver.releaseAll(handle, devices.getFirst(), failures);
            synchronized (lock) {
                open.clear();
            }
        }
        if (breakdownIsUnheard) {
            failures.add(reasonForStopping());
        }
        failures.throwFirst();
    }

    /** Returns whether it has moved on. It cannot close while a counted call is under way. */
    private boolean advance(Phase from, Phase to) {
        synchronized (lock) {
            boolean moves = phase == from && (to != Phase.CLOSED || calls == 0);
            phase = moves ? to : phase;
            return moves;
        }
    }

    private List<Resource> markAllClosed() {
        List<Resource> all = new ArrayList<>();
        synchronized (lock) {
            for (Resource resource : open) {
                resource.markClosed(all, true);
            }
        }
        return all;
    }
}
