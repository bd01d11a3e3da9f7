package dev.clockwise;

import dev.clockwise.internal.queue.UserCompletion;

/**
 * An event that the application completes. Commands that are {@linkplain Command#after after} it, and those behind them on
 * an in-order queue, are held on the host until then. Closing the context fails it.
 */
public final class UserEvent extends Event {
    private final UserCompletion control;

    UserEvent(UserCompletion control) {
        super(control);
        this.control = control;
    }

    /** Lets the waiting commands run. Returns false, and changes nothing, if the event was already done. */
    public boolean complete() {
        return control.complete();
    }

    /** Fails the waiting commands without running them. Returns false, and changes nothing, if the event was already done. */
    public boolean fail(Throwable cause) {
        return control.fail(cause.toString(), cause);
    }
}
