package dev.clockwise.internal.launch;

import dev.clockwise.internal.util.Shares;
import dev.clockwise.trace.Extent;
import dev.clockwise.trace.LaunchShape;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The range of a launch, as the user gave it. Unused dimensions have size 1 and offset 0. */
public record Grid(
        int dimensions,
        Extent size,
        @Nullable Extent group,
        @Nullable Extent offset,
        boolean roundsUp) {
    private static final Extent ORIGIN = new Extent(0, 0, 0);
    // Leaves room to round up and to add an offset.
    private static final long MAX_SIZE = 1L << 61;

    public static Grid over(int dimensions, long x, long y, long z, @Nullable Extent requiredGroup) {
        return new Grid(dimensions, checked("range", dimensions, new Extent(x, y, z), 0), requiredGroup, null, false);
    }

    public Grid inGroupsOf(int given, Extent sizes) {
        requireDimensions("group", given);
        return new Grid(dimensions, size, checked("group", given, sizes, 1), offset, roundsUp);
    }

    public Grid startingAt(int given, Extent start) {
        requireDimensions("offset", given);
        return new Grid(dimensions, size, group, checked("offset", given, start, 0), roundsUp);
    }

    public Grid roundedUp() {
        if (group == null) {
            throw new IllegalStateException("There is no group size to round up to; call inGroupsOf first");
        }
        return new Grid(dimensions, size, group, offset, true);
    }

    private void requireDimensions(String what, int given) {
        if (given != dimensions) {
            throw new IllegalArgumentException("The range " + size.toString(dimensions) + " is " + dimensions
                    + "-D, so its " + what + " needs " + dimensions + " values, not " + given);
        }
    }

    private static Extent checked(String what, int dimensions, Extent extent, long least) {
        if (extent.x() < least || (dimensions > 1 && extent.y() < least) || (dimensions > 2 && extent.z() < least)) {
            throw new IllegalArgumentException(
                    "The " + what + " " + extent.toString(dimensions) + " has a value below " + least);
        }
        if (Math.max(1.0, (double) extent.x()) * Math.max(1, extent.y()) * Math.max(1, extent.z()) > MAX_SIZE) {
            throw new IllegalArgumentException(
                    "The " + what + " " + extent.toString(dimensions) + " overflows: the limit is 2^61 in all");
        }
        return extent;
    }

    /** Compares as {@code equals} does, without the milliseconds that a record's takes the first time. */
    public boolean isSameAs(Grid other) {
        return dimensions == other.dimensions
                && roundsUp == other.roundsUp
                && size.equals(other.size)
                && Objects.equals(group, other.group)
                && Objects.equals(offset, other.offset);
    }

    /** Returns the range that the driver is given. */
    public LaunchShape shape() {
        return new LaunchShape(dimensions, roundsUp && group != null ? roundUp(size, group) : size, group);
    }

    static Extent roundUp(Extent size, Extent group) {
        return new Extent(roundUp(size.x(), group.x()), roundUp(size.y(), group.y()), roundUp(size.z(), group.z()));
    }

    private static long roundUp(long size, long multiple) {
        return Math.ceilDiv(size, multiple) * multiple;
    }

    /** Cuts the last dimension into parts of whole groups. */
    public List<Grid> split(double... weights) {
        int last = dimensions - 1;
        Extent start = Objects.requireNonNullElse(offset, ORIGIN);
        long[] cuts = Shares.cuts(size.get(last), group == null ? 1 : group.get(last), weights);
        return IntStream.range(0, weights.length)
                .mapToObj(i -> new Grid(
                        dimensions,
                        size.with(last, cuts[i + 1] - cuts[i]),
                        group,
                        start.with(last, start.get(last) + cuts[i]),
                        roundsUp))
                .toList();
    }

    long[] toArray(Extent extent) {
        return switch (dimensions) {
            case 1 -> new long[] {extent.x()};
            case 2 -> new long[] {extent.x(), extent.y()};
            default -> new long[] {extent.x(), extent.y(), extent.z()};
        };
    }
}
