package dev.clockwise.internal.transfer;

import dev.clockwise.internal.driver.DeviceSpec;
import dev.clockwise.internal.driver.Driver;
import dev.clockwise.internal.driver.Enqueuer;
import dev.clockwise.internal.driver.Handle;
import dev.clockwise.trace.Timing;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The queue that a transfer goes through, and what is known of it.
 *
 * @param deviceIdle whether no command is known to be ahead, on this queue or another of the device
 * @param timed whether the caller wants timestamps
 * @param mayHideFailure whether the application enqueues here too, so that a call may succeed behind a failed command
 */
public record Route(
        Driver driver,
        Handle.Queue queue,
        DeviceSpec device,
        boolean deviceIdle,
        boolean timed,
        boolean mayHideFailure) {

    /** Makes one blocking call, and returns its timestamps if they are wanted. */
    public @Nullable Timing run(Consumer<Enqueuer> blockingCall) {
        Enqueuer enqueuer = new Enqueuer(driver, queue, List.of(), timed || mayHideFailure);
        blockingCall.accept(enqueuer);
        if (!timed && !mayHideFailure) {
            return null;
        }
        Handle.Event event = enqueuer.takeEvent();
        try {
            // A driver may also return from the call a moment before it marks the event complete.
            driver.events().await(event);
            return timed ? driver.events().timing(event) : null;
        } finally {
            driver.release(event);
        }
    }
}
