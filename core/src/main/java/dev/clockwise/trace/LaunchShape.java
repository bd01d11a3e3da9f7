package dev.clockwise.trace;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * How many work-items a launch has and how they are grouped. Unused dimensions have size 1.
 *
 * @param group null where the driver chooses
 */
public record LaunchShape(
        int dimensions, Extent global, @Nullable Extent group) {
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof LaunchShape shape
                && dimensions == shape.dimensions
                && global.equals(shape.global)
                && Objects.equals(group, shape.group);
    }

    @Override
    public int hashCode() {
        return 31 * global.hashCode() + Objects.hashCode(group);
    }

    @Override
    public String toString() {
        return global.toString(dimensions) + (group == null ? "" : " in groups of " + group.toString(dimensions));
    }
}
