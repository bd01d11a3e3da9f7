package dev.clockwise.internal.queue;

import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.clockwise.error.ClException;
import dev.clockwise.internal.context.NativeContext;
import dev.clockwise.internal.driver.Codes;
import dev.clockwise.internal.driver.EventCalls;
import dev.clockwise.internal.driver.Handle;
import dev.clockwise.trace.Timing;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The commands of one queue that the driver has, and that have an event. It collects the ended ones in batches, copies their timestamps
 * and releases their events. The driver is asked without the lock, and the answer is then entered under it.
 */
final class IssuedCommands {
    /** The most native events that one queue keeps, unless it is shared and stuck. */
    static final int LIMIT = 4096;

    private static final int BATCH = 64;
    private static final int SHARE_FREED = 16;
    private static final Duration PATIENCE = Duration.ofSeconds(1);

    final NativeQueue queue;
    final QueueFailure failure;
    final CompletionPoller poller;
    private final NativeContext context;

    private final EventCalls events;

    @GuardedBy("context.lock")
    private final List<Submission> commands = new ArrayList<>();

    @GuardedBy("context.lock")
    private int nextCollection = BATCH;

    @GuardedBy("context.lock")
    private int ceiling = LIMIT;

    @GuardedBy("context.lock")
    private int unproven;

    IssuedCommands(NativeQueue queue, CompletionPoller poller) {
        this.queue = queue;
        this.poller = poller;
        this.context = poller.context;
        this.failure = new QueueFailure(queue);
        this.events = context.driver().events();
    }

    void add(Submission command) {
        synchronized (context.lock) {
            commands.add(command);
        }
    }

    boolean isEmpty() {
        synchronized (context.lock) {
            return commands.isEmpty();
        }
    }

    void countUnproven(int change) {
        synchronized (context.lock) {
            unproven += change;
        }
    }

    /** Returns whether a command here may have failed or yet fail, in a way that the driver would not pass on to what waits for it. */
    boolean mayFailUnseen() {
        synchronized (context.lock) {
            return queue.isShared() || unproven > 0 || failure.exists();
        }
    }

    /** Returns whether the next command must wait. An enqueue call that blocked on the driver's full queue would do so under the lock. */
    boolean isFull() {
        synchronized (context.lock) {
            return commands.size() >= ceiling
                    || (queue.unfinished() >= queue.device.quirks().queueDepth()
                            && queue.endsInOrder()
                            && !commands.isEmpty());
        }
    }

    /** Returns whether the next command needs an event, so that there is one to wait for before the driver's queue is full. */
    boolean needsCheckpoint() {
        return (queue.issued() + 1) % (queue.device.quirks().queueDepth() / 4) == 0 && queue.endsInOrder();
    }

    /** Waits until the queue is not full. */
    void makeRoom() {
        for (Submission early = earlyIfFull(); early != null && !context.hasStopped(); early = earlyIfFull()) {
            // On a shared queue, the application's own commands may be waiting for this very thread.
            if (!early.join(queue.isShared() ? Deadline.after(PATIENCE) : Deadline.NEVER)) {
                synchronized (context.lock) {
                    ceiling *= 2;
                }
            }
            look(early);
        }
    }

    private @Nullable Submission earlyIfFull() {
        synchronized (context.lock) {
            return isFull() ? commands.get(queue.endsInOrder() ? commands.size() / SHARE_FREED : 0) : null;
        }
    }

    /** Collects now and then, so that the cost of asking is shared by many commands. */
    void tidy() {
        synchronized (context.lock) {
            if (commands.size() < nextCollection) {
                return;
            }
            nextCollection = commands.size() + (queue.endsInOrder() ? BATCH : Math.max(BATCH, commands.size()));
        }
        look(null, BATCH);
    }

    /** Collects what has ended, or where asking could block has the poller do so until {@code wanted}, or else all, has ended. */
    void look(@Nullable Submission wanted) {
        look(wanted, 1);
    }

    private void look(@Nullable Submission wanted, int smallestBatch) {
        Submission last;
        synchronized (context.lock) {
            if (commands.isEmpty()) {
                return;
            }
            last = commands.getLast();
        }
        if (queue.device.quirks().statusQueryBlocks()) {
            poller.watch(wanted == null ? last : wanted);
        } else {
            collectEnded(smallestBatch);
        }
    }

    void collectEnded() {
        collectEnded(1);
    }

    private void collectEnded(int smallestBatch) {
        if (queue.endsInOrder()) {
            // One ended command vouches for all before it.
            for (int step = BATCH; step >= smallestBatch; step /= 2) {
                Submission last = at(step - 1);
                while (last != null && collect(last, false)) {
                    last = at(step - 1);
                }
            }
            return;
        }
        List<Submission> all;
        synchronized (context.lock) {
            all = List.copyOf(commands);
        }
        for (Submission command : all) {
            collect(command, false);
        }
    }

    private @Nullable Submission at(int index) {
        synchronized (context.lock) {
            return index < commands.size() ? commands.get(index) : null;
        }
    }

    /** Waits in the driver for one of these commands. */
    void await(Submission command) {
        collect(command, true);
    }

    /** Returns whether the command has ended and been collected. */
    private boolean collect(Submission command, boolean waits) {
        return context.breakdown == null
                && context.unlessClosed(() -> {
                    Handle.Event event = command.borrowEvent();
                    if (event == null) {
                        return true;
                    }
                    boolean ended = waits || hasEnded(event);
                    // A status is no synchronization point: only a wait makes results visible, and tells of failure.
                    ClException lost = ended ? Codes.failureOfWait(() -> events.await(event)) : null;
                    synchronized (context.lock) {
                        command.returnEvent();
                        if (ended && !command.hasEnded()) {
                            settleAwaited(command, lost);
                        }
                        releaseEvent(command);
                    }
                    return ended;
                });
    }

    private boolean hasEnded(Handle.Event event) {
        int status = events.status(event);
        if (status == EventCalls.QUEUED) {
            flushQuietly();
        }
        return status <= EventCalls.COMPLETE;
    }

    @GuardedBy("context.lock")
    private void settleAwaited(Submission command, @Nullable ClException lost) {
        List<Submission> batch = queue.endsInOrder() ? through(command.sequence()) : List.of(command);
        settle(batch, command, lost == null ? null : failureOf(command, lost), null);
    }

    /** Collects every command up to a sequence number, all of which have been waited for, unless that wait was {@code lost}. */
    void settleThrough(long sequence, @Nullable ClException lost) {
        synchronized (context.lock) {
            ClException root = lost == null ? null : queue.withCommandsInFlight(lost);
            if (root != null) {
                failure.note(root, sequence, true);
            }
            settle(through(sequence), null, null, root);
            queue.noteFinished(sequence);
        }
    }

    @GuardedBy("context.lock")
    private List<Submission> through(long sequence) {
        int count = 0;
        while (count < commands.size() && commands.get(count).sequence() <= sequence) {
            count++;
        }
        return count == 0 ? List.of() : new ArrayList<>(commands.subList(0, count));
    }

    /** Ends consecutive commands. The driver has told {@code its} failure for the {@code awaited} one, or {@code lost} them all. */
    @GuardedBy("context.lock")
    private void settle(
            List<Submission> batch,
            @Nullable Submission awaited,
            @Nullable ClException its,
            @Nullable ClException lost) {
        if (batch.isEmpty() || context.hasStopped()) {
            return;
        }
        int first = commands.indexOf(batch.getFirst());
        commands.subList(first, first + batch.size()).clear();
        nextCollection = Math.min(nextCollection, commands.size() + Math.max(BATCH, commands.size()));
        ceiling = commands.size() < LIMIT ? LIMIT : ceiling;
        long now = System.nanoTime();
        for (Submission command : batch) {
            long sequence = command.sequence();
            ClException inherited = failure.inheritedBy(command, sequence);
            ClException own = command == awaited ? its : lost;
            if (inherited != null || own != null) {
                failure.fail(command, inherited != null ? inherited : requireNonNull(own), inherited == null);
            } else {
                verify(command, command != awaited && (its != null || command.isUnproven() || queue.isShared()), now);
            }
            if (queue.endsInOrder()) {
                queue.noteFinished(sequence);
            }
            releaseEvent(command);
        }
    }

    /** Ends a command with its timestamps, or with its failure. Since the driver has ended it, no call here waits. */
    private void verify(Submission command, boolean isSuspect, long observed) {
        try {
            if (isSuspect) {
                events.await(command.event());
            }
            Timing timing = command.isTimed() ? events.timing(command.event(), queue.device) : null;
            command.finish(new Submission.Outcome(null, false, timing, 0, observed));
        } catch (ClException e) {
            failure.fail(command, failureOf(command, e), true);
        }
    }

    private ClException failureOf(Submission command, ClException cause) {
        return queue.withCommandsInFlight(cause.withMessage(command.name + " failed: " + cause.getMessage()));
    }

    private void releaseEvent(Submission command) {
        try {
            command.releaseEvent();
        } catch (ClException e) {
            failure.note(e, queue.issued(), false);
        }
    }

    /** Flushes for a caller who would not know what to do with a failure, which the queue keeps for its next wait. */
    void flushQuietly() {
        try {
            queue.flush();
        } catch (ClException e) {
            failure.note(queue.withCommandsInFlight(e), queue.issued(), false);
        }
    }
}
