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

    /** The counted calls under way, and some that have ended. */
    @GuardedBy("lock")
    private List<Call> calls = new ArrayList<>();

    @GuardedBy("lock")
    private int nextSweep;

    /** It is ended by an assignment, because taking a lock or calling a method can overflow a stack that is nearly full. */
    private static final class Call {
        volatile boolean ended;
    }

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
        Call call = new Call();
        try {
            synchronized (lock) {
                requireOpen();
                count(call);
            }
            return work.get();
        } finally {
            call.ended = true;
        }
    }

    /** Does as {@link #whileOpen} for a step of work that has been accepted, and returns false if it is too late for that. */
    public boolean unlessClosed(BooleanSupplier step) {
        Call call = new Call();
        try {
            synchronized (lock) {
                if (isClosed()) {
                    return false;
                }
                count(call);
            }
            return step.getAsBoolean();
        } finally {
            call.ended = true;
        }
    }

    @GuardedBy("lock")
    private void count(Call call) {
        if (calls.size() > nextSweep) { // Building a new list first leaves the old one whole if that fails.
            calls = withoutEnded();
            nextSweep = 2 * calls.size() + 64;
        }
        calls.add(call);
    }

    @GuardedBy("lock")
    private List<Call> withoutEnded() {
        List<Call> going = new ArrayList<>();
        for (Call call : calls) {
            if (!call.ended) {
                going.add(call);
            }
        }
        return going;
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
            boolean moves =
                    phase == from && (to != Phase.CLOSED || withoutEnded().isEmpty());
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
