package dev.clockwise.trace;

/** Ties a {@link Listener} to a context until either is closed. */
public interface Subscription extends AutoCloseable {
    /** Hands the listener the commands that have finished, without waiting for others. Safe after either is closed. */
    void poll();

    /** Returns whether the context may still have something to tell. */
    boolean isContextOpen();

    /** Polls a last time and stops the calls. */
    @Override
    void close();
}
