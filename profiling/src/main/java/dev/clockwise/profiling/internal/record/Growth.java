package dev.clockwise.profiling.internal.record;

import dev.clockwise.profiling.model.ResourceUse;
import dev.clockwise.trace.ResourceKind;

/** Follows the handles of one kind. A leak is a rise that goes on between launches and that the application never takes back. */
final class Growth {
    private final CallSites sites = new CallSites();
    private long live;
    private long bytes;
    private long peak;
    private long peakBytes;
    private long trough;
    private long riseTop;
    private long launchesSeen;
    private long steps;
    private long firstStep;
    private long lastStep;
    private long stepsAtClose;
    private long nanosAtClose;

    void change(long handles, long moreBytes, long launches) {
        // Only the level at which kernels were launched counts, so that a burst in between hides nothing.
        if (launches != launchesSeen) {
            launchesSeen = launches;
            if (live > riseTop) {
                riseTop = live;
                lastStep = Thread.currentThread() instanceof StandIn standIn ? standIn.time() : System.nanoTime();
                firstStep = steps++ == 0 ? lastStep : firstStep;
            }
        }
        if (handles > 0) {
            sites.note();
        }
        live += handles;
        bytes += moreBytes;
        peak = Math.max(peak, live);
        peakBytes = Math.max(peakBytes, bytes);
        if (handles < 0 && live - trough <= (riseTop - trough) / 2) {
            trough = live;
            riseTop = live;
            steps = 0;
            firstStep = lastStep;
        }
    }

    /** What the closing of a context releases, the application had left. */
    void contextCloses() {
        if (steps > stepsAtClose) {
            stepsAtClose = steps;
            nanosAtClose = lastStep - firstStep;
        }
    }

    ResourceUse use(ResourceKind kind) {
        return new ResourceUse(
                kind,
                live,
                peak,
                peakBytes,
                Math.max(steps, stepsAtClose),
                steps > stepsAtClose ? lastStep - firstStep : nanosAtClose,
                sites.commonest());
    }
}
