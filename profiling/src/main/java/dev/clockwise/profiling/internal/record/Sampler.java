package dev.clockwise.profiling.internal.record;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Objects;
import java.util.SplittableRandom;

/**
 * Chooses which runs of one launch shape to time, and estimates the total from those.
 *
 * <p>Runs are taken in blocks, with one timed at a random place in each, so that no period in the workload can hide. A block
 * is about {@link #BLOCK_NANOS} of work, which keeps the cost of the one event to a few percent; a shape that is new or was
 * last seen that long has blocks of one.
 */
final class Sampler {
    private static final long BLOCK_NANOS = 400_000;
    private static final int MAX_BLOCK = 128;
    private static final int TRUSTED_AFTER = 4;

    private final SplittableRandom random;
    private final Deque<Integer> weights = new ArrayDeque<>();
    private int blockSize;
    private int position;
    private int chosen;
    private long lastNanos;
    private long issued;
    private long timed;
    private long weightSum;
    private double weightedNanos;
    private double variance;
    private long firstNanos;
    private long longestNanos;
    private int longestWeight;
    private long secondLongestNanos;

    Sampler(SplittableRandom random) {
        this.random = random;
    }

    boolean shouldTime(boolean first) {
        if (first) {
            return true;
        }
        issued++;
        if (Thread.currentThread() instanceof StandIn standIn) {
            // The choice had to be made before the call.
            int weight = standIn.weight(nextBlockSize());
            return weight > 0 && weights.add(weight);
        }
        if (position == blockSize) {
            blockSize = nextBlockSize();
            chosen = random.nextInt(blockSize);
            position = 0;
        }
        boolean time = position++ == chosen;
        if (time) {
            weights.add(blockSize);
        }
        return time;
    }

    private int nextBlockSize() {
        if (timed < TRUSTED_AFTER || lastNanos >= BLOCK_NANOS / 2) {
            return 1;
        }
        return (int) Math.max(1, Math.min(MAX_BLOCK, BLOCK_NANOS / Math.max(1, weightedNanos / weightSum)));
    }

    /** Takes the result of a timed run; a negative time means that it gave none. Returns how many runs it stands for. */
    int finished(boolean first, long nanos) {
        if (first) {
            firstNanos += Math.max(0, nanos);
            return 1;
        }
        int weight = Objects.requireNonNullElse(weights.poll(), 1);
        if (nanos >= 0) {
            long previous = timed++ == 0 ? nanos : lastNanos;
            lastNanos = nanos;
            weightSum += weight;
            weightedNanos += (double) weight * nanos;
            // Neighbours differ by the spread within a block, which is all that sampling can miss.
            variance += weight * (weight - 1.0) * Math.pow((double) (nanos - previous), 2) / 2;
            secondLongestNanos = Math.max(secondLongestNanos, Math.min(nanos, longestNanos));
            if (nanos > longestNanos) {
                longestNanos = nanos;
                longestWeight = weight;
            }
        }
        return weight;
    }

    /** Three standard errors, and what runs as long as the longest could add if they were too rare to be met again. */
    long error() {
        long untimed = issued - timed - weights.size();
        return untimed <= 0
                ? 0
                : Math.round(3 * Math.sqrt(variance) + 3.0 * untimed / Math.max(1, timed) * longestNanos);
    }

    /** The longest run may have been preempted, so the rest of its block is taken to be like the second longest. */
    long estimatedTotal() {
        double excess = (longestWeight - 1.0) * (longestNanos - secondLongestNanos);
        double mean = weightSum == 0 ? 0 : (weightedNanos - excess) / weightSum;
        return firstNanos + Math.round(mean * (issued - weights.size()));
    }
}
