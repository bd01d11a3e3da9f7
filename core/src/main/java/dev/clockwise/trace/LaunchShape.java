package dev.clockwise.trace;

import org.jspecify.annotations.Nullable;

/**
 * How many work-items a launch has and how they are grouped. Unused dimensions have size 1.
 *
 * @param group null where the driver chooses
 */
public record LaunchShape(
        int dimensions, Extent global, @Nullable Extent group) {
    @Override
    public String toString() {
        return global.toString(dimensions) + (group == null ? "" : " in groups of " + group.toString(dimensions));
    }
}
