package dev.clockwise.internal.queue;

import dev.clockwise.error.ClException;
import dev.clockwise.internal.driver.Codes;
import dev.clockwise.trace.Timing;
import org.jspecify.annotations.Nullable;

/** A user event. It lives on the host alone, because no two drivers treat a failed one alike. */
public final class UserCompletion extends Completion {
    UserCompletion(CompletionPoller poller) {
        super(poller, "a user event");
    }

    /** Completes it, unless it has ended, and returns whether this call did. */
    public boolean complete() {
        return context.atomically(() -> end(null, true));
    }

    /** Fails it, unless it has ended, and returns whether this call did. */
    public boolean fail(String reason, @Nullable Throwable cause) {
        ClException failure = new ClException(Codes.DEPENDENCY_FAILED, "a user event failed: " + reason, cause);
        return context.atomically(() -> end(failure, true));
    }

    @Override
    public Timing timing() {
        throw new IllegalStateException("A user event runs on no device and has no timestamps; time a marker after it");
    }
}
