package dev.clockwise.trace;

import org.jspecify.annotations.Nullable;

/**
 * Observes a context. Its methods are called from any thread, often with the context locked, so they must be quick and
 * thread-safe and must not call the context. What they throw is logged and dropped.
 */
public interface Listener {
    /**
     * Called once for every command, as it is enqueued.
     *
     * @param first whether it is the first launch of its kernel with this shape on this device
     * @return whether to time it: {@link #commandFinished} follows exactly for these, while the listener is subscribed
     */
    default boolean commandIssued(CommandInfo command, QueueInfo queue, boolean first) {
        return true;
    }

    /** Called when a command is found to have ended, which may be long after it did and on another thread. */
    default void commandFinished(CommandRecord record) {}

    /** Returns whether to time the host too, through {@link #spanEnded} and {@link #callReturned}. Asked once. */
    default boolean timesHost() {
        return true;
    }

    /** Called on the application's thread as it leaves Clockwise, after the records of the driver calls it made. */
    default void spanEnded(Span span) {}

    /** Called on the application's thread as it begins a span in which it may block. */
    default void waitBegan(Activity activity, @Nullable QueueInfo queue, long start) {}

    /** Called as the context begins to close, before it finishes its queues and releases what is left. */
    default void contextCloses() {}

    /** Called on the thread that made the driver call. */
    default void callReturned(CallRecord record) {}

    /**
     * Called when a handle other than an event is made or released, and on subscribing for those already live.
     *
     * @param handles the change in their number
     * @param bytes the change in the bytes behind them
     */
    default void resourcesChanged(ResourceKind kind, long handles, long bytes) {}
}
