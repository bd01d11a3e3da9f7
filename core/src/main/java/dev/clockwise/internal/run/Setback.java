package dev.clockwise.internal.run;

import dev.clockwise.error.ClException;
import dev.clockwise.trace.QueueInfo;
import java.util.Map;
import java.util.WeakHashMap;
import org.jspecify.annotations.Nullable;

/** A queue's first failure that no call has thrown yet, and which of its commands depend on the one that failed. */
final class Setback {
    private final QueueInfo queue;
    private @Nullable ClException failure;
    /** The commands that the driver took after this one come after the failure. */
    private long after;

    private boolean blocksAll;
    /** For each thread that has lost a command and not heard of it, the failure. Another thread may take the queue's first. */
    private final Map<Thread, ClException> owed = new WeakHashMap<>();

    Setback(QueueInfo queue) {
        this.queue = queue;
    }

    @Nullable
    ClException peek() {
        return failure;
    }

    /** Takes note of a failure that lies behind the command with that sequence number. */
    void note(ClException root, long sequence, boolean isBarrier) {
        after = failure == null ? sequence : Math.min(after, sequence);
        if (failure == null) {
            failure = root;
        }
        // What Clockwise enqueues for itself is independent, and reaches the user through each memory's fence.
        blocksAll |= (isBarrier || queue.inOrder()) && !queue.internal();
    }

    void owe(Thread thread, ClException root) {
        if (!queue.internal()) {
            owed.putIfAbsent(thread, root);
        }
    }

    /** Returns the failure that the current thread has yet to hear of. */
    @Nullable
    ClException owedToCaller() {
        return owed.isEmpty() ? null : owed.get(Thread.currentThread());
    }

    /** Returns the failure that a command with this sequence number inherits from its place in the queue. */
    @Nullable
    ClException ahead(Operation operation, long sequence) {
        boolean depends = blocksAll || (!queue.inOrder() && operation.ordering() != Operation.Ordering.FREE);
        return depends && sequence > after ? failure : null;
    }

    /** Returns the failure for the caller to throw, after which the queue is usable again. */
    @Nullable
    ClException take() {
        ClException own = owed.isEmpty() ? null : owed.remove(Thread.currentThread());
        if (own != null && !own.equals(failure)) {
            // The queue's own is a later one, which nobody has heard of yet.
            return own;
        }
        ClException taken = failure;
        failure = null;
        blocksAll = false;
        return taken;
    }
}
