package dev.clockwise.internal.run;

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
    private final List<Ticket> tickets;
    /** A user event that was found among them or behind them. */
    private volatile @Nullable Ticket witness;

    private volatile boolean clear;

    Blockers(List<Ticket> tickets) {
        this.tickets = tickets;
    }

    /** Returns whether the ticket is an open user event, or is held by one however indirectly. */
    static boolean awaitsUser(Ticket start) {
        Set<Blockers> seen = new HashSet<>();
        Deque<Ticket> next = new ArrayDeque<>(List.of(start));
        for (Ticket ticket = next.poll(); ticket != null; ticket = next.poll()) {
            Blockers own = ticket.blockers;
            Ticket event = ticket.lane == null ? ticket : own == null ? null : own.witness;
            if (event != null && !event.isDone()) {
                Blockers first = start.blockers;
                if (first != null) {
                    first.witness = event;
                }
                return true;
            }
            if (own != null && !own.clear && seen.add(own)) {
                next.addAll(own.tickets);
            }
        }
        seen.forEach(blockers -> blockers.clear = true);
        return false;
    }
}
