package dev.clockwise.internal.queue;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.clockwise.error.ClException;
import dev.clockwise.internal.context.NativeContext;
import dev.clockwise.internal.driver.Codes;
import java.util.Map;
import java.util.WeakHashMap;
import org.jspecify.annotations.Nullable;

/** A queue's first failure that no call has thrown yet, and which of its commands depend on the one that failed. */
final class QueueFailure {
    private final NativeContext context;
    private final NativeQueue queue;

    @GuardedBy("context.lock")
    private @Nullable ClException failure;

    /** The commands that the driver took after this one come after the failure. */
    @GuardedBy("context.lock")
    private long after;

    @GuardedBy("context.lock")
    private boolean blocksAll;

    /** For each thread that has lost a command and not heard of it, the failure. Another thread may take the queue's first. */
    @GuardedBy("context.lock")
    private final Map<Thread, ClException> owed = new WeakHashMap<>();

    QueueFailure(NativeQueue queue) {
        this.context = queue.context();
        this.queue = queue;
    }

    static ClException of(Throwable thrown) {
        return thrown instanceof ClException known
                ? known
                : new ClException(Codes.OUT_OF_RESOURCES, "a command failed on the host with " + thrown, thrown);
    }

    boolean exists() {
        return peek() != null;
    }

    @Nullable
    ClException peek() {
        synchronized (context.lock) {
            return failure;
        }
    }

    /** Takes note of a failure that lies behind the command with that sequence number. */
    void note(ClException root, long sequence, boolean isBarrier) {
        synchronized (context.lock) {
            after = failure == null ? sequence : Math.min(after, sequence);
            if (failure == null) {
                failure = root;
            }
            // What Clockwise enqueues for itself is independent, and reaches the user through each memory's fence.
            blocksAll |= (isBarrier || queue.info.inOrder()) && !queue.info.internal();
        }
    }

    /** Ends a command with a failure that its thread has yet to hear of. */
    void fail(Submission command, ClException root, boolean itself) {
        synchronized (context.lock) {
            note(
                    root,
                    command.sequence() > 0 ? command.sequence() : queue.issued(),
                    command.operation().ordering == Operation.Ordering.BARRIER);
            if (!queue.info.internal()) {
                owed.putIfAbsent(command.thread, root);
            }
            command.finish(Submission.Outcome.failed(root, itself));
        }
    }

    /** Returns the failure that the current thread has yet to hear of. */
    @Nullable
    ClException owedToCaller() {
        synchronized (context.lock) {
            return owed.isEmpty() ? null : owed.get(Thread.currentThread());
        }
    }

    /** Returns the failure that a command inherits from its prerequisites, or from having this sequence number in the queue. */
    @Nullable
    ClException inheritedBy(Submission command, long sequence) {
        if (command.origin == Submission.Origin.LIBRARY) {
            return null;
        }
        for (Completion prerequisite : command.prerequisites()) {
            if (prerequisite.failure() != null) {
                return prerequisite.failure();
            }
        }
        synchronized (context.lock) {
            return failure != null
                            && sequence > after
                            && (blocksAll || (!queue.info.inOrder() && queue.waitsForAll(command.operation())))
                    ? failure
                    : null;
        }
    }

    /** Returns the failure for the caller to throw, after which the queue is usable again. */
    @Nullable
    ClException take() {
        synchronized (context.lock) {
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
}
