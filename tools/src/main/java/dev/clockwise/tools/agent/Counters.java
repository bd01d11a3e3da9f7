package dev.clockwise.tools.agent;

/** Counts by key in fixed memory. A key may push out another, and threads may lose counts: either only costs a needless sample. */
final class Counters {
    private static final int BITS = 12;

    private final long[] keys = new long[1 << BITS];
    private final long[] counts = new long[1 << BITS];

    /** Returns the key's count, with this time. */
    long add(long key) {
        long count = get(key) + 1;
        set(key, count);
        return count;
    }

    void set(long key, long count) {
        int slot = Hashes.slot(key, BITS);
        keys[slot] = key;
        counts[slot] = count;
    }

    long get(long key) {
        int slot = Hashes.slot(key, BITS);
        return keys[slot] == key ? counts[slot] : 0;
    }
}
