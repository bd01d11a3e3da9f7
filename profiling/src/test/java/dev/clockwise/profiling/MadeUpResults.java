package dev.clockwise.profiling;

import dev.clockwise.profiling.benchmark.Configuration;
import dev.clockwise.profiling.benchmark.Estimate;
import dev.clockwise.profiling.benchmark.Measurement;
import dev.clockwise.profiling.benchmark.Mode;
import dev.clockwise.profiling.benchmark.Ranking;
import dev.clockwise.profiling.benchmark.Tuning;
import dev.clockwise.profiling.benchmark.Verdict;
import dev.clockwise.profiling.internal.record.Durations;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiPredicate;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;

/** Results of benchmarks that never ran, so that a test knows what their pages must say. */
final class MadeUpResults {
    private MadeUpResults() {}

    static Measurement measurement(String name, double nanos, String process) {
        List<Double> times = IntStream.range(0, 50)
                .mapToObj(i -> nanos * (0.98 + 0.01 * (i % 5)))
                .toList();
        Durations samples = new Durations();
        times.forEach(time -> samples.add(Math.round(time)));
        return new Measurement(
                name,
                "device",
                "platform",
                "1",
                Mode.BACK_TO_BACK,
                1,
                new Estimate(nanos, 0.99 * nanos, 1.01 * nanos),
                samples.stats(),
                Math.round(3 * nanos),
                Math.round(9 * nanos),
                Measurement.Stop.VERDICT_REACHED,
                List.of(),
                0,
                0,
                List.of(new Measurement.Run(process, nanos, 0.01)),
                times);
    }

    static Ranking.Entry entry(int rank, String name, double speed) {
        return new Ranking.Entry(
                rank,
                measurement(name, 1e6 / speed, "a"),
                speed == 1 ? new Estimate(1, 1, 1) : new Estimate(speed, 0.99 * speed, 1.01 * speed),
                rank == 1 ? Verdict.SAME : Verdict.SLOWER);
    }

    /** A search over TILE, UNROLL and group, whose two fastest tie; {@code allowed} takes TILE and group. */
    static Tuning tuning(BiPredicate<Integer, Integer> allowed, ToDoubleFunction<Configuration> nanos) {
        List<Tuning.Trial> trials = new ArrayList<>();
        for (int tile : List.of(4, 16, 128)) {
            for (int group : List.of(8, 64, 256)) {
                for (int unroll : allowed.test(tile, group) ? List.of(1, 2) : List.<Integer>of()) {
                    Configuration each = new Configuration(
                            new TreeMap<>(Map.of("TILE", tile, "UNROLL", unroll)), Map.of("group", group));
                    trials.add(new Tuning.Trial(each, nanos.applyAsDouble(each), 10));
                }
            }
        }
        trials.sort(Comparator.comparingDouble(Tuning.Trial::medianNanos));
        List<String> names =
                trials.stream().map(trial -> trial.configuration().toString()).toList();
        Ranking finalists = new Ranking(
                List.of(entry(1, names.get(0), 1), entry(1, names.get(1), 0.999), entry(3, names.get(2), 0.9)),
                List.of());
        return new Tuning(
                trials.getFirst().configuration(),
                finalists.entries().getFirst().measurement(),
                finalists,
                trials,
                List.of(),
                1);
    }
}
