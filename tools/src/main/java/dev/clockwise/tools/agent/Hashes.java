package dev.clockwise.tools.agent;

/** Hashes native memory without allocating, which the JDK's checksums cannot. */
final class Hashes {
    private static final long GOLDEN_RATIO = 0x9E3779B97F4A7C15L;

    private Hashes() {}

    static long mix(long hash, long value) {
        return Long.rotateLeft((hash ^ value) * GOLDEN_RATIO, 29) + 1;
    }

    static int slot(long key, int bits) {
        return (int) ((key * GOLDEN_RATIO) >>> (Long.SIZE - bits));
    }

    static long ofMemory(long seed, long address, long bytes) {
        long hash = seed;
        long done = 0;
        for (; done + Long.BYTES <= bytes; done += Long.BYTES) {
            hash = mix(hash, Native.longAt(address + done));
        }
        for (; done < bytes; done++) {
            hash = mix(hash, Native.byteAt(address + done));
        }
        return hash;
    }
}
