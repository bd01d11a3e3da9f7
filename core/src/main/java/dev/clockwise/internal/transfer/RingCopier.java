package dev.clockwise.internal.transfer;

import dev.clockwise.internal.driver.Block;
import dev.clockwise.internal.util.Failures;
import dev.clockwise.internal.util.Polling;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Copies a transfer's chunks between the host data and their slots of a ring, in pieces that any number of threads share. */
final class RingCopier implements Runnable {
    /** A slot opens within microseconds as a rule, which is less than it takes to wake a thread. */
    private static final long SPIN_NANOS = Math.max(300_000, Polling.EAGER_NANOS);

    private static final long NAP_NANOS = 50_000;

    /** Small pieces get a chunk done soonest. */
    private static final int SMALL_PIECE_BYTES = 128 << 10;

    /** With AVX-512 a copy of this size streams past the cache, which doubles a thread's speed. */
    private static final int STREAMED_PIECE_BYTES = 2600 << 10;

    /** With less, threads that took streamed pieces would idle for too much of a copy's end. */
    private static final long STREAMED_BYTES = 3L * STREAMED_PIECE_BYTES * (CopyThreads.PER_TRANSFER + 1);

    private final Thread owner = Thread.currentThread();
    private final Copy copy;
    private final List<Chunk> chunks;
    private final MemorySegment ring;
    private final int pieceBytes;
    private final int piecesPerChunk;
    private final AtomicInteger nextPiece = new AtomicInteger();
    private final AtomicIntegerArray copied;
    private final AtomicInteger copying = new AtomicInteger();
    private @Nullable CopyThreads helpers;
    private volatile int openChunks;
    private volatile boolean stopped;
    private volatile @Nullable Throwable failure;

    RingCopier(Copy copy, List<Chunk> chunks, MemorySegment ring) {
        this.copy = new Copy(copy.host().lentToOtherThreads(), copy.elementBytes(), copy.fromHost());
        this.chunks = chunks;
        this.ring = ring;
        int element = copy.elementBytes();
        // No chunk is larger than the first.
        long chunkBytes = chunks.getFirst().block().bytes();
        boolean streams = copy.host().bytes() >= STREAMED_BYTES && chunkBytes >= STREAMED_PIECE_BYTES;
        int wanted = streams ? (int) Math.ceilDiv(chunkBytes, chunkBytes / STREAMED_PIECE_BYTES) : SMALL_PIECE_BYTES;
        this.pieceBytes = Math.ceilDiv(wanted, element) * element;
        this.piecesPerChunk = (int) Math.ceilDiv(chunkBytes, pieceBytes);
        this.copied = new AtomicIntegerArray(chunks.size());
    }

    /** Copies all the host data to or from memory of its size. */
    static void copyWhole(Copy copy, MemorySegment memory, CopyThreads threads) {
        RingCopier copier = new RingCopier(copy, List.of(new Chunk(0, Block.linear(1, 0, memory.byteSize()))), memory);
        try {
            copier.open(1);
            copier.share(threads);
            copier.complete(0);
        } finally {
            copier.stop();
        }
    }

    /** Asks other threads to help until {@link #stop}, if the data allows it. */
    void share(CopyThreads threads) {
        if (copy.fromHost() || copy.host().mayBeFilledByMany()) {
            helpers = threads;
            threads.offer(this, copy.host().bytes());
        }
    }

    /** Lets the first {@code count} chunks be copied. */
    void open(int count) {
        openChunks = Math.min(count, chunks.size());
    }

    /** Helps until every piece has been taken. */
    @Override
    public void run() {
        copyUntil(() -> stopped || nextPiece.get() == chunks.size() * piecesPerChunk, chunks.size());
    }

    /** Copies what no other thread has taken of an open chunk, and returns whether all of it has been copied. */
    boolean help(int chunk) {
        copyUntil(() -> stopped || nextPiece.get() >= (chunk + 1) * piecesPerChunk, chunk + 1);
        return copied.get(chunk) == piecesPerChunk;
    }

    /** Returns once an open chunk has been copied, helping with that one meanwhile. */
    void complete(int chunk) {
        copyUntil(() -> stopped || copied.get(chunk) == piecesPerChunk, chunk + 1);
        Throwable thrown = failure;
        if (thrown != null) {
            throw Failures.unchecked(thrown);
        }
    }

    /** Returns once no thread will touch the ring or the host data again. */
    void stop() {
        stopped = true;
        if (helpers != null) {
            helpers.withdraw(this);
        }
        copyUntil(() -> copying.get() == 0, 0);
    }

    private void copyUntil(BooleanSupplier done, int chunkLimit) {
        long idleSince = System.nanoTime();
        while (!done.getAsBoolean()) {
            int piece = nextPiece.get();
            if (piece < Math.min(chunkLimit, openChunks) * piecesPerChunk) {
                if (nextPiece.compareAndSet(piece, piece + 1)) {
                    copy(piece / piecesPerChunk, (long) (piece % piecesPerChunk) * pieceBytes);
                    idleSince = System.nanoTime();
                }
            } else if (System.nanoTime() - idleSince < SPIN_NANOS) {
                Thread.onSpinWait();
            } else {
                LockSupport.parkNanos(NAP_NANOS);
            }
        }
    }

    private void copy(int index, long offset) {
        Chunk chunk = chunks.get(index);
        long bytes = Math.min(pieceBytes, chunk.block().bytes() - offset);
        // The owner is not counted: out of stack, it could fail to take itself off, and then wait for itself.
        int count = Thread.currentThread().equals(owner) ? 0 : 1;
        copying.addAndGet(count);
        try {
            if (bytes > 0 && !stopped) {
                copy.part(
                        chunk.hostOffset() + offset,
                        ring.asSlice(PipelinedTransfer.slotOffset(ring, index) + offset, bytes));
            }
            copied.incrementAndGet(index);
        } catch (RuntimeException | Error e) {
            failure = e;
            stopped = true;
        } finally {
            copying.addAndGet(-count);
        }
    }
}
