package dev.clockwise.internal.run;

import java.util.ArrayDeque;
import java.util.Deque;

/**
 * The host memory that an in-order queue's transfers have borrowed with no event to say when they end, since an event costs more than a
 * small transfer. It is given back once the queue is known to be past them.
 */
final class Loans {
    /** A marker follows so many, so that memory comes back even if the application never waits. */
    private static final int BETWEEN_MARKERS = 32;

    private final Lane lane;
    private final Deque<Loan> open = new ArrayDeque<>();
    private int sinceMarker;
    private long lastDirectDownload;

    private record Loan(long sequence, Operation.OnDevice operation) {}

    Loans(Lane lane) {
        this.lane = lane;
    }

    /** Gets ready for one more. */
    void prepare() {
        if (sinceMarker >= BETWEEN_MARKERS) {
            lane.poll();
            lane.issuer.issueNow(Marker.MARKER, false);
            sinceMarker = 0;
        }
    }

    /** Takes the command that the driver has just been given. */
    void add(Operation.OnDevice operation) {
        long sequence = lane.queue.issued();
        open.add(new Loan(sequence, operation));
        sinceMarker++;
        if (operation.fillsDirectBuffer()) {
            lastDirectDownload = sequence;
        }
        Resource pinned = operation.pinned();
        if (pinned != null) {
            pinned.hold();
        }
    }

    int size() {
        return open.size();
    }

    /** Returns whether the driver may have yet to fill a direct buffer, which a later command may be about to upload. */
    boolean hasDirectDownload() {
        return !lane.queue.hasFinished(lastDirectDownload);
    }

    void endThrough(long sequence) {
        while (!open.isEmpty() && open.getFirst().sequence <= sequence) {
            Resource pinned = open.removeFirst().operation.pinned();
            if (pinned != null) {
                pinned.drop();
            }
        }
        sinceMarker = Math.min(sinceMarker, open.size());
    }
}
