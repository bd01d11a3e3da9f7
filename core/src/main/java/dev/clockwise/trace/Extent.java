package dev.clockwise.trace;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Three sizes or coordinates, of which a launch uses the first one, two or three. */
public record Extent(long x, long y, long z) {
    /** Returns the value in dimension 0, 1 or 2. */
    public long get(int dimension) {
        return switch (Objects.checkIndex(dimension, 3)) {
            case 0 -> x;
            case 1 -> y;
            default -> z;
        };
    }

    /** Returns a copy with another value in dimension 0, 1 or 2. */
    public Extent with(int dimension, long value) {
        return new Extent(dimension == 0 ? value : x, dimension == 1 ? value : y, dimension == 2 ? value : z);
    }

    /** Returns the product of the three. */
    public long volume() {
        return x * y * z;
    }

    // Written out, like LaunchShape's, because a record's own would add milliseconds to a first launch.
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Extent extent && x == extent.x && y == extent.y && z == extent.z;
    }

    @Override
    public int hashCode() {
        return Long.hashCode((x * 8191 + y) * 8191 + z);
    }

    /** Returns the first values as a text such as {@code 16 x 16}. */
    public String toString(int dimensions) {
        return x + (dimensions > 1 ? " x " + y : "") + (dimensions > 2 ? " x " + z : "");
    }
}
