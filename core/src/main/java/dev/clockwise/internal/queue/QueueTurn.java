package dev.clockwise.internal.queue;

import static java.util.Objects.requireNonNull;

import dev.clockwise.error.ClException;
import dev.clockwise.internal.driver.Codes;
import dev.clockwise.internal.driver.DeviceSpec;
import dev.clockwise.internal.driver.Driver;
import dev.clockwise.internal.driver.Enqueuer;
import dev.clockwise.internal.driver.EventCalls;
import dev.clockwise.internal.driver.Handle;
import dev.clockwise.internal.util.Daemons;
import dev.clockwise.internal.util.Polling;
import dev.clockwise.trace.Timing;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A driver's queue while one host thread carries out a command on it, with no lock held. It adds up the timestamps of that command's parts. */
public final class QueueTurn {
    private final Driver driver;
    private final Handle.Queue queue;
    private final DeviceSpec device;
    private final boolean exclusive;
    private final boolean shared;
    private final boolean timed;
    private @Nullable Timing timing;
    private int unconfirmed;

    /** {@code exclusive} says that the queue can hold nothing that comes after the command. */
    public QueueTurn(
            Driver driver, Handle.Queue queue, DeviceSpec device, boolean exclusive, boolean shared, boolean timed) {
        this.driver = driver;
        this.queue = queue;
        this.device = device;
        this.exclusive = exclusive;
        this.shared = shared;
        this.timed = timed;
    }

    public DeviceSpec device() {
        return device;
    }

    /** Returns whether the application may have put a wait for itself ahead on the queue. */
    public boolean isShared() {
        return shared;
    }

    /** Returns whether the driver is known to be done with all that it was given, and so with the host's memory. */
    public boolean isQuiet() {
        return unconfirmed == 0;
    }

    @Nullable
    Timing timing() {
        return timing;
    }

    /** Makes one call and waits for its end. By OpenCL's rules only that, and not a blocking write's return, shows its effect to other queues. */
    public void run(Enqueuer.Enqueueable call) {
        if (timed || !exclusive || !device.quirks().allowsWaitInDriver()) {
            await(start(call));
        } else {
            enqueue(call, false);
            confirm(() -> driver.contexts().finish(queue));
        }
    }

    /** Stands in for a command over nothing, which still has timestamps. */
    public void runNothing() {
        if (timed) {
            run(Enqueuer::marker);
        }
    }

    /** Makes one call, whose event must then be given to {@link #await}. */
    public Handle.Event start(Enqueuer.Enqueueable call) {
        return requireNonNull(enqueue(call, true));
    }

    private Handle.@Nullable Event enqueue(Enqueuer.Enqueueable call, boolean wantsEvent) {
        // Counted first, since an Error may come after the driver has taken the call.
        unconfirmed++;
        try {
            return Enqueuer.enqueue(driver, queue, List.of(), wantsEvent, call);
        } catch (RuntimeException refused) {
            unconfirmed--;
            throw refused;
        }
    }

    public void flush() {
        driver.contexts().flush(queue);
    }

    /** Waits for a call's end, and releases its event. */
    public void await(Handle.Event event) {
        try {
            confirm(() -> awaitEnd(event));
            if (timed) {
                Timing part = driver.events().timing(event, device);
                timing = timing == null ? part : timing.span(part);
            }
        } finally {
            driver.release(event);
        }
    }

    private void awaitEnd(Handle.Event event) {
        if (device.quirks().allowsWaitInDriver()) {
            driver.events().await(event);
        } else if (device.quirks().statusQueryBlocks()) {
            Daemons.call("wait", () -> {
                driver.events().await(event);
                return event;
            });
        } else {
            flush();
            Polling.until(() -> driver.events().status(event) <= EventCalls.COMPLETE);
            driver.events().await(event);
        }
    }

    private void confirm(Runnable wait) {
        ClException failure = Codes.failureOfWait(wait);
        // A server that comes back would go on with the call.
        unconfirmed -= failure != null && failure.code() == Codes.DEVICE_LOST ? 0 : 1;
        if (failure != null) {
            throw failure;
        }
    }
}
