package dev.clockwise.profiling.internal.record;

import dev.clockwise.profiling.model.Stats;
import dev.clockwise.trace.CommandKind;
import dev.clockwise.trace.CommandRecord;
import dev.clockwise.trace.DeviceInfo;
import dev.clockwise.trace.Timing;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Maps a device's clock to the host's, and catches timestamps that cannot be true.
 *
 * <p>A command is stamped as queued during its enqueue call and as ended before the host saw it end. Each thus bounds the
 * offset between the clocks. The bounds of neighbouring commands are intersected, after widening them by the most that the
 * clocks can drift in between.
 */
final class DeviceClock {
    /** Twice what crystals differ by. A clock that is slewed faster shows as a disagreement, and is followed. */
    private static final double MAX_DRIFT = 200e-6;
    /** Disagreement below this is noise in where a driver takes its stamps. */
    private static final long NOISE_NANOS = 1_000_000;
    /** So many disagreeing commands in a row mean that the clock was set. */
    private static final int STEP_AFTER = 3;

    /** The typical error is taken from the first so many commands, and then from one in so many. */
    private static final int ERRORS_KEPT = 64;

    private static final long SKEW_NANOS = 20_000;
    private static final long PRECISE_NANOS = 20_000;

    /** What is known of host time minus device time, at a moment of host time. */
    record Offset(long at, long low, long high) {
        long middle() {
            return low + error();
        }

        long error() {
            return (high - low) / 2;
        }

        Offset widenedTo(long time) {
            long drift = (long) (Math.abs(time - at) * MAX_DRIFT);
            return new Offset(time, low - drift, high + drift);
        }

        /** Returns how far apart the two ranges are, which is negative if they meet. */
        long gapTo(Offset other) {
            return Math.max(low - other.high, other.low - high);
        }

        /** Returns this narrowed by another, or unchanged if they disagree. */
        Offset narrowedBy(Offset other) {
            Offset then = other.widenedTo(at);
            return gapTo(then) > 0 ? this : new Offset(at, Math.max(low, then.low), Math.min(high, then.high));
        }
    }

    private final long resolution;
    private final boolean remote;
    private final Durations errors = new Durations();
    private @Nullable Offset current;
    private @Nullable Offset anchor;
    private @Nullable Offset tracked;
    private int disagreements;
    private long accepted;

    DeviceClock(DeviceInfo device) {
        this.resolution = device.timerResolutionNanos();
        this.remote = device.isRemote();
    }

    /** Returns the offset for a command's timestamps, or null if they are bad. */
    @Nullable
    Offset accept(CommandRecord record, Timing timing) {
        if (!isOrdered(timing)) {
            return null;
        }
        long latest = record.observed() - timing.ended();
        if (record.command().kind() == CommandKind.EXTERNAL) {
            // Nobody watched its enqueue call, which only came before it was tracked.
            long bound = Math.min(latest, record.issueEnd() - timing.queued());
            bound = tracked == null ? bound : Math.min(bound, tracked.widenedTo(record.issueEnd()).high);
            tracked = new Offset(record.issueEnd(), bound - 2 * SKEW_NANOS, bound);
            return current != null ? current.widenedTo(record.observed()) : tracked;
        }
        long low = record.issueStart() - timing.queued() - resolution;
        long drift = (long) ((record.observed() - record.issueStart()) * MAX_DRIFT);
        if (low - latest - drift > NOISE_NANOS) {
            // It claims to have taken longer than the host saw pass.
            return null;
        }
        // A server stamps a command when that reaches it, which may be long after the enqueue call.
        long latestQueued = remote ? Long.MAX_VALUE : record.issueEnd() - timing.queued();
        long high = Math.max(low, Math.min(latestQueued, latest + drift) + resolution);
        Offset own = new Offset(record.issueStart(), low, high);
        if (current != null && own.gapTo(current.widenedTo(own.at)) > NOISE_NANOS) {
            // A remote device has two clocks behind its stamps, which drift apart.
            if (++disagreements < STEP_AFTER && !remote) {
                return null;
            }
            anchor = null;
        }
        disagreements = 0;
        current = current == null ? own : own.narrowedBy(current);
        if (anchor == null || (anchor.error() > PRECISE_NANOS && current.error() < anchor.error() / 2)) {
            anchor = current;
        }
        if (accepted++ < ERRORS_KEPT || accepted % ERRORS_KEPT == 0) {
            errors.add(current.error());
        }
        return current;
    }

    /** Some drivers stamp the first two on the host and the last two on the device, so those may be a little apart. */
    private boolean isOrdered(Timing timing) {
        return timing.queued() > 0
                && timing.queued() <= timing.submitted()
                && timing.submitted() - SKEW_NANOS - resolution <= timing.started()
                && timing.started() <= timing.ended();
    }

    Supplier<Stats> errors() {
        return errors.freeze();
    }

    double driftPartsPerMillion() {
        if (current == null || anchor == null) {
            return 0;
        }
        long change = current.middle() - anchor.middle();
        return Math.abs(change) <= current.error() + anchor.error() || current.at == anchor.at
                ? 0
                : 1e6 * change / (current.at - anchor.at);
    }
}
