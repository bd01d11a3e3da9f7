package dev.clockwise.internal.run;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Work on one allocation that the user did not enqueue for its present life, and that every command must come after: its
 * clearing, an unmap, or what the last borrower of scratch memory left running.
 */
final class Fences {
    private final boolean remembersUses;
    private final List<Fence> fences = new ArrayList<>(1);
    private final List<Fence> uses = new ArrayList<>(0);
    /** An in-order queue that has already been put behind all the fences. */
    private @Nullable Lane cleared;

    private static final class Fence {
        final Lane lane;
        final boolean mustSucceed;
        long sequence;
        /** Whether a use has been put behind it, and so stands for it. */
        boolean covered;
        // Made only when another queue needs it, since an event costs more than a launch.
        @Nullable
        Ticket ticket;

        Fence(Lane lane, long sequence, @Nullable Ticket ticket) {
            this.lane = lane;
            this.sequence = sequence;
            this.ticket = ticket;
            this.mustSucceed = ticket != null;
        }

        boolean isPassed() {
            return ticket == null
                    ? lane.queue.hasFinished(sequence)
                    : ticket.isDone() && (ticket.failure() == null || !mustSucceed);
        }
    }

    Fences(boolean remembersUses) {
        this.remembersUses = remembersUses;
    }

    /** Adds work without which the memory's contents are wrong. */
    void add(Ticket ticket) {
        fences.add(new Fence(requireNonNull(ticket.lane), ticket.sequence, ticket));
        cleared = null;
    }

    /** Adds all that the queue has been given so far. */
    void addAllOf(Lane lane) {
        fences.removeIf(Fence::isPassed);
        fences.add(new Fence(lane, lane.queue.issued(), null));
        cleared = null;
    }

    /** Waits, with the lock held, for the queues that have any of the work. */
    void finishQueues() {
        fences.removeIf(Fence::isPassed);
        fences.forEach(fence -> fence.lane.finishQuietly());
    }

    boolean standBefore(Lane lane) {
        if (cleared == lane || fences.isEmpty()) {
            return false;
        }
        fences.removeIf(Fence::isPassed);
        for (Fence fence : fences) {
            if (!lane.isOrderedAfter(fence.lane)) {
                return true;
            }
        }
        return false;
    }

    /** Adds what a command on the queue must wait for; with no queue, what any command must. */
    void addTo(List<Ticket> prerequisites, @Nullable Lane lane) {
        for (Fence fence : fences) {
            boolean ordered = lane != null && (cleared == lane || lane.isOrderedAfter(fence.lane));
            if (!ordered && !fence.isPassed()) {
                if (fence.ticket == null) {
                    fence.ticket = fence.lane.issuer.issueNow(Marker.MARKER, false);
                } else if (fence.lane.info().internal()) {
                    fence.lane.poll();
                }
                if (!fence.isPassed()) {
                    prerequisites.add(fence.ticket);
                }
            }
        }
    }

    /** Takes note that the driver has a command on this memory, which was put behind the fences. */
    void noteUse(Lane lane, long sequence) {
        if (cleared != lane && !fences.isEmpty() && lane.info().inOrder()) {
            cleared = lane;
        }
        if (remembersUses) {
            for (int i = 0; i < fences.size(); i++) {
                fences.get(i).covered = true;
            }
            for (Fence use : uses) {
                if (use.lane == lane) {
                    use.sequence = sequence;
                    return;
                }
            }
            uses.add(new Fence(lane, sequence, null));
        }
    }

    /** Returns the fences for the memory's next borrower. */
    Fences handOver() {
        Fences next = new Fences(true);
        next.fences.addAll(uses);
        for (Fence fence : fences) {
            if (!fence.covered && !fence.isPassed()) {
                next.fences.add(fence);
            }
        }
        return next;
    }
}
