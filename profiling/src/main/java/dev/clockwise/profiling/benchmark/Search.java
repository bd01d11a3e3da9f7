package dev.clockwise.profiling.benchmark;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Narrows working configurations down by rounds of rising length, races the last few, and measures the winner again. */
final class Search {
    private static final int FINALISTS = 4;
    private static final int FIRST_ROUNDS = 2;
    /** After the first rounds, so much slower than the best is beyond any noise. */
    private static final double HOPELESS = 2;

    private final Benchmark benchmark;
    private final Consumer<Tuner.Progress> progress;

    Search(Benchmark benchmark, Consumer<Tuner.Progress> progress) {
        this.benchmark = benchmark;
        this.progress = progress;
    }

    Tuning run(Candidates candidates) {
        long start = System.nanoTime();
        Map<Configuration, Series> series = new LinkedHashMap<>();
        candidates.working.forEach((configuration, runner) -> series.put(configuration, new Series(runner)));
        List<Configuration> finalists = narrow(series, new Random(), progress);

        Map<String, Configuration> byName =
                finalists.stream().collect(Collectors.toMap(Configuration::toString, c -> c));
        Function<Configuration, Variant> variant =
                configuration -> requireNonNull(candidates.working.get(configuration)).variant;
        progress.accept(new Tuner.Progress("final", 0, 2));
        Ranking ranking =
                benchmark.unchecked().rank(finalists.stream().map(variant).toList());
        Configuration best = requireNonNull(byName.get(ranking.winners().get(0)));
        progress.accept(new Tuner.Progress("final", 1, 2));
        Measurement measurement = benchmark.measure(variant.apply(best));
        progress.accept(new Tuner.Progress("final", 2, 2));

        List<Tuning.Trial> trials = series.entrySet().stream()
                .filter(entry -> entry.getValue().bursts() > 0)
                .map(entry -> new Tuning.Trial(
                        entry.getKey(),
                        Statistics.median(entry.getValue().samples()),
                        entry.getValue().samples().length))
                .sorted(Comparator.comparingDouble(Tuning.Trial::medianNanos))
                .toList();
        return new Tuning(best, measurement, ranking, trials, candidates.skipped, System.nanoTime() - start);
    }

    /** Halves the field after each stage, and gives the next stage twice the rounds. Only times of one stage are compared. */
    static <T> List<T> narrow(Map<T, Series> series, Random random, Consumer<Tuner.Progress> progress) {
        List<T> field = new ArrayList<>(series.keySet());
        int rounds = FIRST_ROUNDS;
        do {
            for (int round = 1; round <= rounds; round++) {
                Collections.shuffle(field, random);
                field.forEach(entrant -> requireNonNull(series.get(entrant)).takeBurst());
                progress.accept(new Tuner.Progress("timing the best " + field.size() + ", round", round, rounds));
            }
            Map<T, Double> scores = new HashMap<>();
            for (T entrant : field) {
                scores.put(entrant, score(requireNonNull(series.get(entrant)).burstMedians(), rounds));
            }
            double best = Collections.min(scores.values());
            field = field.stream()
                    .filter(entrant -> requireNonNull(scores.get(entrant)) <= HOPELESS * best)
                    .sorted(Comparator.comparing(entrant -> requireNonNull(scores.get(entrant))))
                    .limit(Math.max(FINALISTS, field.size() / 2))
                    .collect(Collectors.toCollection(ArrayList::new));
            rounds *= 2;
        } while (field.size() > FINALISTS);
        return field;
    }

    /** Noise only ever adds time, so the lower median is the safer one to drop a configuration by. */
    private static double score(double[] times, int latest) {
        return Arrays.stream(times, times.length - latest, times.length)
                .sorted()
                .toArray()[(latest - 1) / 2];
    }
}
