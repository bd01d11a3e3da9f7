package dev.clockwise.internal.queue;

import dev.clockwise.internal.memory.Fence;
import org.jspecify.annotations.Nullable;

/** A fence that is passed once a queue has finished so many commands. */
final class QueuePosition implements Fence {
    private final Dispatcher dispatcher;
    private final long sequence;

    // Made only when another queue needs it, since an event costs more than a launch.
    private @Nullable Submission marker;

    QueuePosition(Dispatcher dispatcher, long sequence) {
        this.dispatcher = dispatcher;
        this.sequence = sequence;
    }

    NativeQueue queue() {
        return dispatcher.queue;
    }

    Submission marker() {
        if (marker == null) {
            marker = dispatcher.marker();
        }
        return marker;
    }

    @Override
    public boolean hasEnded() {
        return queue().hasFinished(sequence) || (marker != null && marker.hasEnded());
    }

    @Override
    public boolean hasFailed() {
        return false;
    }

    @Override
    public boolean supersedes(Fence earlier) {
        return earlier instanceof QueuePosition other && other.dispatcher == dispatcher;
    }
}
