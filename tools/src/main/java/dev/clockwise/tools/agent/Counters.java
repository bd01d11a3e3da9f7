package dev.clockwise.tools.agent;

/** Counts by key in fixed memory. A key may push out another, and threads may lose counts: either only costs a needless sample. */
final class Counters {
    private static final int BITS = 12;

    private final long[] keys = new long[1 << BITS];
    private final long[] counts = new long[1 << BITS];

    /** Returns the key's count, with this time. */
    long add(long key) {
        int slot = Hashes.slot(key, BITS);
        long count = get(key) + 1;
        keys[slot] = key;
        counts[slot] = count;
        return count;
    }

    long get(long key) {
        int slot = Hashes.slot(key, BITS);
        return keys[slot] == key ? counts[slot] : 0;
    }
}
