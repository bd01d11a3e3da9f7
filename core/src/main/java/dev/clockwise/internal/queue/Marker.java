package dev.clockwise.internal.queue;

import dev.clockwise.internal.driver.Enqueuer;
import dev.clockwise.trace.CommandKind;

/** Does nothing but wait. */
public final class Marker extends Operation.OnDevice {
    public static final Marker MARKER = new Marker(Ordering.AFTER_ALL);
    public static final Marker BARRIER = new Marker(Ordering.BARRIER);

    private Marker(Ordering ordering) {
        super(CommandKind.MARKER, 0, ordering);
    }

    @Override
    protected String defaultName() {
        return this == BARRIER ? "barrier" : "marker";
    }

    @Override
    public void enqueue(Enqueuer enqueuer) {
        if (this == BARRIER) {
            enqueuer.barrier();
        } else {
            enqueuer.marker();
        }
    }
}
