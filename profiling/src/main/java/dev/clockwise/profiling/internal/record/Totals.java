package dev.clockwise.profiling.internal.record;

import java.util.HashMap;
import java.util.Map;

/** Sums that come from laying commands and waits side by side. A report adds the newest of those to a copy. */
final class Totals {
    /** What a sum is of. A thread's sums go by {@link Spent} instead. */
    enum Of {
        PREPARATION,
        BLOCKED_OTHERWISE,
        BLOCKED_IN_TRANSFER,
        BUSY
    }

    private final long origin;
    private final Map<Object, Map<Object, Tally>> sums = new HashMap<>();

    Totals(long origin) {
        this.origin = origin;
    }

    Tally of(Object what, Object owner) {
        return sums.computeIfAbsent(what, _ -> new HashMap<>()).computeIfAbsent(owner, _ -> new Tally(origin));
    }

    /** Adds to a sum of which only the total is wanted. */
    void add(Object what, Object owner, long nanos) {
        of(what, owner).add(origin, nanos);
    }

    long get(Object what, Object owner) {
        return of(what, owner).total();
    }

    Totals copy() {
        Totals copy = new Totals(origin);
        sums.forEach((what, owners) -> owners.forEach((owner, sum) ->
                copy.sums.computeIfAbsent(what, _ -> new HashMap<>()).put(owner, sum.copy())));
        return copy;
    }
}
