package dev.clockwise.profiling.model;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.clockwise.profiling.internal.record.Durations;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class StatsPropertyTest {
    private static Stats of(long[] values) {
        Durations durations = new Durations();
        Arrays.stream(values).forEach(durations::add);
        return durations.stats();
    }

    @Property(tries = 100, seed = "20270102")
    void partsAddUpToTheExactFigures(@ForAll long seed) {
        Random random = new Random(seed);
        long[] values = random.doubles(2 + random.nextInt(2000))
                .mapToLong(d -> (long) Math.pow(10, 10 * d))
                .toArray();
        int cut = random.nextInt(values.length + 1);
        Stats stats = of(Arrays.copyOfRange(values, 0, cut)).plus(of(Arrays.copyOfRange(values, cut, values.length)));

        Arrays.sort(values);
        double mean = Arrays.stream(values).average().orElseThrow();
        double deviation = Math.sqrt(
                Arrays.stream(values).mapToDouble(v -> (v - mean) * (v - mean)).sum() / (values.length - 1));
        assertThat(List.of(
                        stats.count(),
                        stats.minNanos(),
                        stats.maxNanos(),
                        stats.mean().toNanos()))
                .containsExactly((long) values.length, values[0], values[values.length - 1], Math.round(mean));
        assertThat((double) stats.standardDeviation().toNanos()).isCloseTo(deviation, within(1.0));
        for (int percent : new int[] {1, 50, 99, 100}) {
            long exact = values[(percent * values.length + 99) / 100 - 1];
            assertThat(stats.percentile(percent).toNanos()).isCloseTo(exact, within(exact / 1000));
        }
    }
}
