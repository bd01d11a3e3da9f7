package dev.clockwise.internal.queue;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.clockwise.error.ClException;
import dev.clockwise.internal.context.NativeContext;
import dev.clockwise.internal.driver.Codes;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.SequencedSet;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The commands of one queue that the driver has not been given: those that a host thread carries out, those that wait for something
 * that the driver must not be told to wait for, and those that must come after any of these.
 */
final class HeldCommands {
    private final NativeContext context;
    private final NativeQueue queue;
    private final Consumer<Place> whenReady;

    @GuardedBy("context.lock")
    private final SequencedSet<Place> all = new LinkedHashSet<>();

    /** Those that no later one comes after. */
    @GuardedBy("context.lock")
    private final Set<Submission> frontier = new LinkedHashSet<>();

    @GuardedBy("context.lock")
    private @Nullable Submission barrier;

    /** A held command, and what it still waits for. It is changed under the lock. */
    final class Place {
        final Submission command;
        final Milestone turn = new Milestone(context);
        private int earlierCommands;
        private int dependencies;
        private @Nullable ClException inherited;

        private Place(Submission command) {
            this.command = command;
        }

        /** Returns why it is not to run, once its turn has come. */
        @Nullable
        ClException inherited() {
            return inherited;
        }

        private void heard(@Nullable ClException outcome) {
            if (inherited == null && !turn.isReached() && command.origin != Submission.Origin.LIBRARY) {
                inherited = outcome;
            }
            // Once it has failed, the other dependencies no longer matter; its place in the queue still does.
            if (!turn.isReached() && earlierCommands == 0 && (dependencies == 0 || inherited != null)) {
                turn.reach();
            }
        }

        private void earlierLeftHost(Submission earlier) {
            earlierCommands--;
            // A caller who is told of their own command's failure has not lost those of others.
            heard(
                    earlier.origin == Submission.Origin.BLOCKING_CALL && earlier.failedItself()
                            ? null
                            : earlier.failure());
        }

        private Place resolved(Completion dependency) {
            dependencies--;
            heard(dependency.failure());
            return this;
        }
    }

    /** {@code whenReady} is given each command whose turn has come, unless its caller is waiting to run it. */
    HeldCommands(NativeQueue queue, Consumer<Place> whenReady) {
        this.context = queue.context();
        this.queue = queue;
        this.whenReady = whenReady;
    }

    boolean isEmpty() {
        synchronized (context.lock) {
            return all.isEmpty();
        }
    }

    boolean mustHold(Submission command) {
        synchronized (context.lock) {
            if (command.operation() instanceof Operation.OnHost
                    || !predecessors(command.operation()).isEmpty()) {
                return true;
            }
            for (Completion dependency : command.prerequisites()) {
                if (!dependency.hasEnded()
                        && (isAwaitedOnHost(dependency, command) || !((Submission) dependency).leftHost.isReached())) {
                    return true;
                }
            }
            return false;
        }
    }

    /** Returns whether the driver may not be told to wait for it: it is of no queue of this context, or may fail or never end. */
    private boolean isAwaitedOnHost(Completion dependency, Submission command) {
        return dependency.context != context
                || !(dependency instanceof Submission other)
                // Intel's CPU runtime refuses an unmap while another that starts at the same place is pending.
                || command.origin == Submission.Origin.LIBRARY
                || (other.issued.mayFailUnseen() && !queue.isOrderedAfter(other.queue));
    }

    @GuardedBy("context.lock")
    private Collection<Submission> predecessors(Operation operation) {
        return queue.waitsForAll(operation) ? frontier : barrier == null ? List.of() : List.of(barrier);
    }

    /** Returns what a new command would wait for. */
    Blockers blockersOf(Operation operation, List<Completion> prerequisites) {
        synchronized (context.lock) {
            List<Completion> blockers = new ArrayList<>(prerequisites);
            blockers.addAll(predecessors(operation));
            return new Blockers(blockers);
        }
    }

    Place add(Submission command, boolean callerRuns) {
        synchronized (context.lock) {
            Operation operation = command.operation();
            Place place = new Place(command);
            command.blockers = blockersOf(operation, command.prerequisites());
            for (Submission earlier : predecessors(operation)) {
                place.earlierCommands++;
                earlier.leftHost.then(() -> place.earlierLeftHost(earlier));
            }
            if (queue.waitsForAll(operation) && !frontier.isEmpty()) {
                frontier.clear();
            }
            frontier.add(command);
            all.add(place);
            barrier = operation.ordering == Operation.Ordering.BARRIER ? command : barrier;
            command.leftHost.then(() -> remove(place));
            if (!callerRuns) {
                place.turn.then(() -> whenReady.accept(place));
            }
            place.dependencies = command.prerequisites().size();
            for (Completion dependency : command.prerequisites()) {
                dependOn(place, dependency);
            }
            place.heard(null);
            return place;
        }
    }

    private void remove(Place place) {
        synchronized (context.lock) {
            frontier.remove(place.command);
            all.remove(place);
            place.command.blockers = null;
            barrier = barrier == place.command ? null : barrier;
        }
    }

    private void dependOn(Place place, Completion dependency) {
        CompletionPoller poller = place.command.poller;
        if (dependency.hasEnded()) {
            place.resolved(dependency);
        } else if (dependency.context != context) {
            // Both ways go through the poller, which holds neither lock.
            poller.post(() -> dependency.whenEnded(
                    () -> poller.post(() -> context.atomically(() -> place.resolved(dependency)))));
        } else if (dependency instanceof UserCompletion) {
            dependency.ended.then(() -> place.resolved(dependency));
        } else if (isAwaitedOnHost(dependency, place.command)) {
            dependency.whenEnded(() -> place.resolved(dependency));
        } else {
            ((Submission) dependency).leftHost.then(() -> place.resolved(dependency));
        }
    }

    boolean isFull() {
        return oldestBeyond(IssuedCommands.LIMIT - 1) != null;
    }

    /** Waits until no more than so many commands are held, unless they may be waiting for this very thread. */
    void awaitAtMost(int count) {
        Submission oldest = oldestBeyond(count);
        while (oldest != null && oldest.leftHost.await(Deadline.NEVER)) {
            oldest = oldestBeyond(count);
        }
    }

    private @Nullable Submission oldestBeyond(int count) {
        synchronized (context.lock) {
            Submission oldest = all.size() > count ? all.getFirst().command : null;
            return oldest == null || Blockers.hold(oldest, Blockers.Cause.APPLICATION) ? null : oldest;
        }
    }

    /** Waits until all that is held now has left the host, and returns false if the deadline came or the context stopped first. */
    boolean awaitEmpty(Deadline deadline) {
        List<Submission> last;
        synchronized (context.lock) {
            last = frontier.isEmpty() ? List.of() : List.copyOf(frontier);
        }
        for (Submission command : last) {
            if (!command.leftHost.await(deadline)) {
                return false;
            }
        }
        return true;
    }

    /** Waits until all that is still held is held by a user event. */
    void awaitAllThatCanRun() {
        for (Place place : snapshot()) {
            if (!Blockers.hold(place.command, Blockers.Cause.USER_EVENT)) {
                place.command.leftHost.await(Deadline.NEVER);
            }
        }
    }

    /** Fails the commands that another context's user events could hold for ever. */
    void failThoseHeldByOtherContexts() {
        synchronized (context.lock) {
            for (Place place : snapshot()) {
                List<Completion> foreign = place.command.prerequisites().stream()
                        .filter(other -> other.context != context)
                        .toList();
                if (new Blockers(foreign).include(Blockers.Cause.USER_EVENT)) {
                    place.heard(new ClException(
                            Codes.DEPENDENCY_FAILED,
                            "its context was closed while it waited for another's user event",
                            null));
                }
            }
        }
    }

    private List<Place> snapshot() {
        synchronized (context.lock) {
            return List.copyOf(all);
        }
    }
}
