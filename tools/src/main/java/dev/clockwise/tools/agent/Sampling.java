package dev.clockwise.tools.agent;

/** Chooses the commands that get an event: each with a chance of one in the number that the recording last asked for. */
final class Sampling {
    private final Counters wanted = new Counters();

    // Racy on purpose: any value will do.
    private long random;

    /** Returns how many runs this one stands for, or 0 if it is not to be timed. */
    int weight(long key) {
        long block = Math.max(1, wanted.get(key));
        random = Hashes.mix(random, key);
        return (random >>> 1) % block == 0 ? (int) block : 0;
    }

    void want(long key, int block) {
        wanted.set(key, block);
    }
}
