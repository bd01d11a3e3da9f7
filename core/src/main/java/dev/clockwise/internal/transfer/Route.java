package dev.clockwise.internal.transfer;

import dev.clockwise.internal.driver.DeviceSpec;
import dev.clockwise.internal.driver.Driver;
import dev.clockwise.internal.driver.Enqueuer;
import dev.clockwise.internal.driver.Handle;
import dev.clockwise.trace.Timing;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The queue that a transfer goes through, and what is known of it.
 *
 * @param deviceIdle whether no command is known to be ahead, on this queue or another of the device
 * @param inOrder whether the queue can hold nothing that comes after the transfer
 * @param timed whether the caller wants timestamps
 */
public record Route(
        Driver driver, Handle.Queue queue, DeviceSpec device, boolean deviceIdle, boolean inOrder, boolean timed) {

    /** Returns whether finishing the queue tells all that is wanted of the transfer, and waits for nothing more. */
    boolean mayFinish() {
        return inOrder && !timed;
    }

    /** Returns the enqueuer for one blocking call, which {@link #end} must follow. */
    public Enqueuer begin() {
        return new Enqueuer(driver, queue, List.of(), timed);
    }

    /** Returns the call's timestamps, if they are wanted. */
    public @Nullable Timing end(Enqueuer enqueuer) {
        return timed ? await(enqueuer) : null;
    }

    /** Returns the enqueuer for one call that does not block. */
    public Enqueuer beginWithEvent() {
        return new Enqueuer(driver, queue, List.of(), true);
    }

    /** Waits for a call that has an event, and returns its timestamps if they are wanted. */
    public @Nullable Timing await(Enqueuer enqueuer) {
        Handle.Event event = enqueuer.takeEvent();
        try {
            // A driver may also return from the call a moment before it marks the event complete.
            driver.events().await(event);
            return timed ? driver.events().timing(event) : null;
        } finally {
            driver.release(event);
        }
    }

    /** Returns the timing of two parts of a transfer together. */
    static @Nullable Timing span(@Nullable Timing earlier, @Nullable Timing later) {
        return earlier == null || later == null ? later : earlier.span(later);
    }

    /** Stands in for a transfer of nothing. */
    public @Nullable Timing nothing() {
        Enqueuer enqueuer = begin();
        enqueuer.marker();
        return end(enqueuer);
    }
}
