package dev.clockwise;

import dev.clockwise.error.ClException;
import dev.clockwise.internal.queue.Completion;
import dev.clockwise.trace.Timing;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;

/**
 * The outcome of one command. Its queue releases the native event behind it, so an event need not be closed, and stays
 * usable as a result and as a dependency even after its context is closed.
 *
 * <p>If the command failed, or was dropped because something that it depends on failed, each method that waits throws a
 * {@link ClException}.
 */
public sealed class Event implements AutoCloseable permits UserEvent {
    final Completion completion;

    Event(Completion completion) {
        this.completion = completion;
    }

    /** Returns whether the command has completed or failed, without waiting. */
    public final boolean isDone() {
        return completion.poll();
    }

    /** Waits for the command. An interrupt does not end the wait and is kept; see {@link #await(Duration)}. */
    public final Event await() {
        completion.await();
        return this;
    }

    /** Waits for the command, and returns false if the time ran out first. The command goes on either way. */
    public final boolean await(Duration timeout) throws InterruptedException {
        return completion.await(timeout);
    }

    /** Waits as {@link #await()} does, and returns the command's four timestamps. An event of {@link Queue#submitUntimed} has none. */
    public final Timing timing() {
        return completion.timing();
    }

    /**
     * Returns a new future that completes with this event, with no further call from the application. Its continuations run
     * on a pool of the context's and may call Clockwise. Cancelling it leaves the command alone.
     */
    public final CompletableFuture<Event> future() {
        return completion.future(this);
    }

    /** Does nothing: it neither waits nor cancels, and {@link #timing()} still works. */
    @Override
    public final void close() {}

    @Override
    public final String toString() {
        return completion.toString();
    }
}
