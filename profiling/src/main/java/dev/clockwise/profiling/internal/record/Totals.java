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

    private final Map<Object, Map<Object, long[]>> sums = new HashMap<>();

    void add(Object what, Object owner, long nanos) {
        sums.computeIfAbsent(what, key -> new HashMap<>()).computeIfAbsent(owner, key -> new long[1])[0] += nanos;
    }

    long get(Object what, Object owner) {
        long[] sum = sums.getOrDefault(what, Map.of()).get(owner);
        return sum == null ? 0 : sum[0];
    }

    Totals copy() {
        Totals copy = new Totals();
        sums.forEach((what, owners) -> owners.forEach((owner, sum) -> copy.add(what, owner, sum[0])));
        return copy;
    }
}
