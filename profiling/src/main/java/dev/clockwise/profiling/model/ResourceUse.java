package dev.clockwise.profiling.model;

import dev.clockwise.trace.ResourceKind;
import dev.clockwise.trace.Units;

/**
 * The native handles of one kind.
 *
 * @param growthSteps how often their number rose to a new height with a launch since the last, in a rise that has not been taken back
 * @param growthNanos the time from the first such step to the last
 * @param site the line of the application's code that made most of them, or empty
 */
public record ResourceUse(
        ResourceKind kind, long live, long peak, long peakBytes, long growthSteps, long growthNanos, String site) {
    ResourceUse plus(ResourceUse other) {
        return new ResourceUse(
                kind,
                Math.max(live, other.live),
                Math.max(peak, other.peak),
                Math.max(peakBytes, other.peakBytes),
                Math.max(growthSteps, other.growthSteps),
                growthNanos + other.growthNanos,
                growthSteps >= other.growthSteps ? site : other.site);
    }

    @Override
    public String toString() {
        return kind + ": " + live + " live, at most " + peak + " (" + Units.bytes(peakBytes) + ")";
    }
}
