package dev.clockwise.profiling.benchmark;

import static java.util.Objects.requireNonNull;

import dev.clockwise.Invocation;
import dev.clockwise.Launch;
import dev.clockwise.trace.Extent;
import dev.clockwise.trace.LaunchShape;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The work-items of a launch, or a box of them. Every tile that is made from one lies within it, so no new global id appears. */
record Tile(
        int dimensions,
        Extent offset,
        Extent size,
        @Nullable Extent group) {
    private static final int PARTS = 4;
    /** A range that is a multiple of this gives the driver good groups to choose from. */
    private static final long ROUND_SIZE = 64;

    static Tile of(Launch launch) {
        LaunchShape shape = requireNonNull(launch.info().shape());
        return new Tile(shape.dimensions(), launch.offset(), shape.global(), shape.group());
    }

    LaunchShape shape() {
        return new LaunchShape(dimensions, size, group);
    }

    Launch launch(Invocation call) {
        Launch launch = switch (dimensions) {
            case 1 -> call.over(size.x());
            case 2 -> call.over(size.x(), size.y());
            default -> call.over(size.x(), size.y(), size.z());
        };
        if (group != null) {
            launch = switch (dimensions) {
                case 1 -> launch.inGroupsOf(group.x());
                case 2 -> launch.inGroupsOf(group.x(), group.y());
                default -> launch.inGroupsOf(group.x(), group.y(), group.z());
            };
        }
        if (offset.equals(new Extent(0, 0, 0))) {
            return launch;
        }
        return switch (dimensions) {
            case 1 -> launch.startingAt(offset.x());
            case 2 -> launch.startingAt(offset.x(), offset.y());
            default -> launch.startingAt(offset.x(), offset.y(), offset.z());
        };
    }

    /** Covers exactly this tile with whole groups of a size, and what they leave with smaller ones. */
    List<Tile> inGroupsOf(Extent sizes) {
        Stream<Tile> tiles = Stream.of(new Tile(dimensions, offset, size, sizes));
        for (int d = 0; d < dimensions; d++) {
            int dimension = d;
            tiles = tiles.flatMap(tile -> tile.cutAtWholeGroups(dimension));
        }
        return tiles.toList();
    }

    private Stream<Tile> cutAtWholeGroups(int d) {
        Extent sizes = requireNonNull(group);
        long rest = size.get(d) % sizes.get(d);
        long whole = size.get(d) - rest;
        return Stream.of(
                        new Tile(dimensions, offset, size.with(d, whole), sizes),
                        new Tile(
                                dimensions,
                                offset.with(d, offset.get(d) + whole),
                                size.with(d, rest),
                                sizes.with(d, rest)))
                .filter(tile -> tile.size.volume() > 0);
    }

    /** Returns about the first quarter, in the same groups, unless there are too few to cut. */
    Optional<Tile> quarter() {
        for (int d = dimensions - 1; d >= 0; d--) {
            long length = size.get(d);
            boolean needsRounding = length % PARTS != 0 && length > PARTS * PARTS * ROUND_SIZE;
            long step = group != null ? group.get(d) : needsRounding ? ROUND_SIZE : 1;
            long part = length / PARTS / step * step;
            if (part > 0) {
                return Optional.of(new Tile(dimensions, offset, size.with(d, part), group));
            }
        }
        return Optional.empty();
    }

    /** Returns the largest size up to a limit that divides one dimension. */
    long divisor(int dimension, long limit) {
        long divisor = Math.clamp(limit, 1, size.get(dimension));
        while (size.get(dimension) % divisor != 0) {
            divisor--;
        }
        return divisor;
    }
}
