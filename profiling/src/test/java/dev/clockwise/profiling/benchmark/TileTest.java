package dev.clockwise.profiling.benchmark;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.clockwise.trace.Extent;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/** Regrouped and smaller ranges have no work-item that the launch lacks. */
class TileTest {
    private static LongStream ids(Tile tile) {
        Extent size = tile.size();
        Extent first = tile.offset();
        return LongStream.range(0, size.volume())
                .map(i -> (first.x() + i % size.x())
                        | (first.y() + i / size.x() % size.y()) << 20
                        | (first.z() + i / size.x() / size.y()) << 40);
    }

    @Test
    void everyRegroupingHasEachWorkItemOnceInGroupsThatFit() {
        Random random = new Random(1);
        for (int trial = 0; trial < 150; trial++) {
            int dimensions = 1 + trial % 3;
            Extent size = new Extent(1, 1, 1);
            Extent offset = new Extent(0, 0, 0);
            for (int d = 0; d < dimensions; d++) {
                size = size.with(d, 1 + random.nextInt(dimensions == 1 ? 9000 : dimensions == 2 || d == 2 ? 330 : 9));
                offset = offset.with(d, random.nextInt(3));
            }
            Tile tile = new Tile(dimensions, offset, size, null);
            long[] expected = ids(tile).toArray();
            boolean mayCut = random.nextBoolean();
            for (Extent group : new Regroupings(tile, 200, mayCut).all().keySet()) {
                List<Tile> parts = tile.inGroupsOf(group);
                assertThat(parts.stream().flatMapToLong(TileTest::ids).sorted().toArray())
                        .isEqualTo(expected);
                assertThat(mayCut || parts.size() == 1).isTrue();
                for (Tile part : parts) {
                    Extent used = requireNonNull(part.group());
                    assertThat(used.volume()).isBetween(1L, 200L);
                    assertThat(part.size().x() % used.x()
                                    + part.size().y() % used.y()
                                    + part.size().z() % used.z())
                            .isZero();
                }
            }
            tile.quarter()
                    .ifPresent(part -> assertThat(ids(part).allMatch(id -> Arrays.binarySearch(expected, id) >= 0))
                            .isTrue());
        }
    }

    @Test
    void transposedMeansAcrossTheLaunchsOwnGroups() {
        Extent row = new Extent(256, 1, 1);
        Tile square = new Tile(2, new Extent(0, 0, 0), new Extent(1024, 1024, 1), new Extent(16, 16, 1));
        assertThat(new Regroupings(square, 1024, true).all())
                .isEqualTo(Map.of(
                        row, Experiment.Kind.GROUP_SIZE, new Extent(1, 256, 1), Experiment.Kind.TRANSPOSED_GROUPS));
        Tile upright = new Tile(2, square.offset(), square.size(), new Extent(1, 64, 1));
        assertThat(new Regroupings(upright, 1024, true).all()).containsEntry(row, Experiment.Kind.TRANSPOSED_GROUPS);
    }

    @Test
    void aQuarterIsOfWholeGroups() {
        Extent group = new Extent(64, 1, 1);
        Extent origin = new Extent(0, 0, 0);
        assertThat(new Tile(1, origin, new Extent(640, 1, 1), group).quarter())
                .hasValue(new Tile(1, origin, new Extent(128, 1, 1), group));
        assertThat(new Tile(1, origin, new Extent(192, 1, 1), group).quarter()).isEmpty();
    }
}
