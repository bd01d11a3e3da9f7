package dev.clockwise.profiling.benchmark;

import dev.clockwise.profiling.benchmark.Experiment.Kind;
import dev.clockwise.trace.Extent;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * Chooses the few other groups that are worth trying, since PoCL compiles the kernel anew for each.
 *
 * @param largest the most work-items that a group may have
 * @param mayCut whether the range may be launched in parts, so that a group need not divide it
 */
record Regroupings(Tile tile, long largest, boolean mayCut) {
    private static final long[] SIZES = {256, 64, 1024};
    private static final long USUAL = SIZES[0];
    /** A range that allows only smaller groups has nothing to gain from them. */
    private static final long SMALLEST = 16;
    /** NVIDIA's limit in the third dimension. */
    private static final long DEEPEST = 64;

    Map<Extent, Kind> all() {
        Map<Extent, Kind> groups = new LinkedHashMap<>();
        int[] wide = IntStream.range(0, tile.dimensions())
                .filter(d -> tile.size().get(d) > 1)
                .toArray();
        if (wide.length <= 1) {
            for (long size : SIZES) {
                groups.put(along(wide.length == 0 ? 0 : wide[0], size, size), Kind.GROUP_SIZE);
            }
        } else {
            int leading = leadingDimension(wide[0]);
            groups.put(along(leading, USUAL, USUAL), Kind.GROUP_SIZE);
            for (int d : wide) {
                groups.putIfAbsent(along(d, USUAL, USUAL), Kind.TRANSPOSED_GROUPS);
            }
            groups.putIfAbsent(along(wide[0], (long) Math.sqrt((double) USUAL), USUAL), Kind.SQUARE_GROUPS);
        }
        groups.remove(tile.group());
        groups.keySet()
                .removeIf(group -> group.volume() < Math.clamp(tile.size().volume(), 2, SMALLEST));
        return groups;
    }

    /** Returns the dimension in which neighbouring work-items of the launch differ. */
    private int leadingDimension(int otherwise) {
        Extent group = tile.group();
        return IntStream.range(0, tile.dimensions())
                .filter(d -> group != null && group.get(d) > 1)
                .findFirst()
                .orElse(otherwise);
    }

    /** Returns a group that is as long as it may be in one dimension, and has the rest of its work-items in the later ones. */
    private Extent along(int dimension, long length, long volume) {
        Extent group = new Extent(1, 1, 1);
        for (int d = dimension; d < tile.dimensions(); d++) {
            long room = Math.min(volume, largest) / group.volume();
            long wanted = Math.min(
                    Math.min(room, d == dimension ? length : room), tile.size().get(d));
            wanted = d == 2 ? Math.min(wanted, DEEPEST) : wanted;
            long divisor = tile.divisor(d, wanted);
            group = group.with(d, mayCut && 4 * divisor < 3 * wanted ? wanted : divisor);
        }
        return group;
    }
}
