package dev.clockwise.internal.transfer;

/**
 * How much of a chunk one thread copies at a time. Small pieces get a chunk done soonest. But with AVX-512 a copy over
 * 2.5 MiB streams past the cache: that doubles a thread's speed.
 */
final class Pieces {
    private static final int WANTED = 16;
    private static final int SMALLEST_BYTES = 64 << 10;
    private static final int USUAL_BYTES = 256 << 10;
    private static final int STREAMED_BYTES = 2600 << 10;
    /** With fewer streamed pieces for each, threads would idle for too much of a copy's end. */
    private static final int STREAMED_PER_THREAD = 3;
    /** So many threads keep the bus busy with small pieces. */
    private static final int ENOUGH_THREADS = 8;
    /** In a longer write, that many threads do better with small pieces. */
    private static final long LONG_WRITE_BYTES = 128 << 20;

    private Pieces() {}

    /** Returns the bytes of a piece, for a copy that the device will read from a ring. */
    static int forDevice(long chunkBytes, long allBytes) {
        return bytes(chunkBytes, CopyThreads.PER_TRANSFER < ENOUGH_THREADS || allBytes <= LONG_WRITE_BYTES);
    }

    /** Returns the bytes of a piece, for any other copy. */
    static int forHost(long chunkBytes, long allBytes) {
        return bytes(chunkBytes, allBytes >= (CopyThreads.PER_TRANSFER + 1L) * STREAMED_PER_THREAD * STREAMED_BYTES);
    }

    private static int bytes(long chunkBytes, boolean streamingGains) {
        if (streamingGains && chunkBytes >= STREAMED_BYTES) {
            return (int) Math.ceilDiv(chunkBytes, chunkBytes / STREAMED_BYTES);
        }
        return Math.clamp(chunkBytes / WANTED, SMALLEST_BYTES, USUAL_BYTES);
    }
}
