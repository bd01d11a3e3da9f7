package dev.clockwise.internal.queue;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What a held command waits for, so that it can be told whether only the application can free it. It is read without a lock, across
 * contexts: what a command waits for never changes, and only ever ends.
 */
final class Blockers {
    private final List<Completion> waitsFor;

    /** What a search found among them or behind them. */
    private volatile @Nullable Completion witness;

    /** The wider of the searches that found nothing. */
    private volatile @Nullable Cause ruledOut;

    /** What to search for. */
    enum Cause {
        USER_EVENT,
        /** That, or a command on a shared queue, which may be behind a native user event. */
        APPLICATION;

        boolean isShownBy(@Nullable Completion blocker) {
            return blocker != null
                    && !blocker.hasEnded()
                    && (!(blocker instanceof Submission command)
                            || (this == APPLICATION && command.queue.isShared() && command.leftHost.isReached()));
        }
    }

    Blockers(List<Completion> waitsFor) {
        this.waitsFor = waitsFor;
    }

    /** Returns whether the command is held by such a cause, however indirectly. */
    static boolean hold(Submission command, Cause cause) {
        Blockers blockers = command.blockers;
        return blockers != null && blockers.include(cause);
    }

    boolean include(Cause cause) {
        Set<Blockers> seen = new HashSet<>();
        Deque<Blockers> next = new ArrayDeque<>(List.of(this));
        for (Blockers own = next.poll(); own != null; own = next.poll()) {
            Completion known = own.witness;
            if (cause.isShownBy(known)) {
                witness = known;
                return true;
            }
            if (own.ruledOut == cause || own.ruledOut == Cause.APPLICATION || !seen.add(own)) {
                continue;
            }
            for (Completion blocker : own.waitsFor) {
                if (cause.isShownBy(blocker)) {
                    witness = blocker;
                    return true;
                }
                Blockers further = blocker instanceof Submission command ? command.blockers : null;
                if (further != null) {
                    next.add(further);
                }
            }
        }
        seen.forEach(blockers -> blockers.ruledOut = cause);
        return false;
    }
}
