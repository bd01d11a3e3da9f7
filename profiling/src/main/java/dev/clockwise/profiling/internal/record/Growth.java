package dev.clockwise.profiling.internal.record;

import dev.clockwise.profiling.model.ResourceUse;
import dev.clockwise.trace.ResourceKind;

/** Follows the handles of one kind. Growth between launches is what tells a leak from setting up. */
final class Growth {
    private long live;
    private long bytes;
    private long peak;
    private long peakBytes;
    private long steps;
    private long launchesAtPeak;
    private long firstStep;
    private long lastStep;

    void change(long handles, long moreBytes, long launches) {
        live += handles;
        bytes += moreBytes;
        peakBytes = Math.max(peakBytes, bytes);
        if (live > peak) {
            peak = live;
            if (launches > launchesAtPeak) {
                launchesAtPeak = launches;
                lastStep = System.nanoTime();
                firstStep = steps++ == 0 ? lastStep : firstStep;
            }
        }
    }

    ResourceUse use(ResourceKind kind) {
        return new ResourceUse(kind, live, peak, peakBytes, steps, lastStep - firstStep);
    }
}
