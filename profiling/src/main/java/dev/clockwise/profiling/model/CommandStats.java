package dev.clockwise.profiling.model;

import dev.clockwise.trace.CommandKind;
import java.util.List;

/**
 * All runs of the commands with one name.
 *
 * @param count how many were enqueued and are no longer pending, whether timed or not
 * @param failed how many of them failed or were dropped
 * @param badTimestamps how many had timestamps that cannot be true, and are in none of the statistics
 * @param first the execution of the first launch of each kernel and launch shape
 * @param steady the execution of all others
 * @param queueDelay from queued to submitted
 * @param startDelay from submitted to started
 * @param totalNanos the execution time of all of them; an estimate in a sampled profile
 * @param preparationNanos what the driver spent on first launches before they started
 * @param blockedNanos how long host threads were blocked while these ran
 * @param blockedInTransferNanos the part of that spent inside a blocking read, write or map
 * @param shapes steady launches by their range, for at most 32 ranges
 * @param site the line of the application's code that enqueued most of them, or empty
 * @param privateBytes the private memory of a work-item, as far as the driver tells
 * @param totalErrorNanos how far an estimated total may be off; 0 for an exact one
 */
public record CommandStats(
        String name,
        CommandKind kind,
        String device,
        String queue,
        long count,
        long failed,
        long badTimestamps,
        long bytes,
        Stats first,
        Stats steady,
        Stats queueDelay,
        Stats startDelay,
        long totalNanos,
        long preparationNanos,
        long blockedNanos,
        long blockedInTransferNanos,
        List<Shape> shapes,
        String site,
        long privateBytes,
        long totalErrorNanos) {
    /**
     * The launches over one range.
     *
     * @param groups 0 where the driver chose them
     * @param totalNanos the execution time of all of them, first launches included
     * @param groupSize the work-items of a group, or the most up to 256 that the driver could choose; 0 if not known
     */
    public record Shape(String range, long workItems, long groups, long totalNanos, Stats steady, long groupSize) {
        @Override
        public String toString() {
            return range + ": " + steady;
        }

        Shape plus(Shape other) {
            return new Shape(
                    range, workItems, groups, totalNanos + other.totalNanos, steady.plus(other.steady), groupSize);
        }
    }

    public CommandStats {
        shapes = List.copyOf(shapes);
        if ((failed | badTimestamps | bytes | totalNanos) < 0 || count < first.count() + steady.count()) {
            throw new IllegalArgumentException("the figures of " + name + " are negative or do not agree");
        }
    }

    /** Returns the execution time of every run that was timed, first launches included. */
    public Stats execution() {
        return first.plus(steady);
    }

    /** Returns the bytes moved for each second of execution, in 10^9, or 0 if none are known to have moved. */
    public double gigabytesPerSecond() {
        // A migration moves nothing if the buffer is there already, and the driver does not say.
        return totalNanos == 0 || kind == CommandKind.MIGRATE ? 0 : (double) bytes / totalNanos;
    }

    /** Returns both together. A device or queue that differs becomes "several". */
    public CommandStats plus(CommandStats other) {
        return new CommandStats(
                name,
                kind,
                device.equals(other.device) ? device : "several",
                queue.equals(other.queue) ? queue : "several",
                count + other.count,
                failed + other.failed,
                badTimestamps + other.badTimestamps,
                bytes + other.bytes,
                first.plus(other.first),
                steady.plus(other.steady),
                queueDelay.plus(other.queueDelay),
                startDelay.plus(other.startDelay),
                totalNanos + other.totalNanos,
                preparationNanos + other.preparationNanos,
                blockedNanos + other.blockedNanos,
                blockedInTransferNanos + other.blockedInTransferNanos,
                Merging.byKey(shapes, other.shapes, Shape::range, Shape::plus),
                count >= other.count ? site : other.site,
                Math.max(privateBytes, other.privateBytes),
                totalErrorNanos + other.totalErrorNanos);
    }

    @Override
    public String toString() {
        return name + " on " + device + ": " + execution();
    }
}
