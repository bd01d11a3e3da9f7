package dev.clockwise.profiling.benchmark;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** Checks the outputs of some variants, races those that pass, and words the outcome. */
final class Contest {
    private final Setup setup;
    private final List<Ranking.Disqualified> disqualified = new ArrayList<>();
    private final List<Measurement> measurements;
    private final Procedure.Race race;

    Contest(Setup setup, List<Runner> entrants) {
        this.setup = setup;
        List<Runner> runners = qualified(entrants);
        int batch = runners.stream().mapToInt(Runner::neededBatch).max().orElseThrow();
        runners.forEach(runner -> runner.useBatch(batch));
        List<Series> series = runners.stream().map(Series::new).toList();
        this.race = setup.procedure().race(series);
        this.measurements = IntStream.range(0, runners.size())
                .mapToObj(i -> runners.get(i).result(series.get(i), race.stop(), new double[0]))
                .toList();
    }

    private List<Runner> qualified(List<Runner> entrants) {
        OutputCheck<?> check = setup.check();
        if (check == null) {
            entrants.forEach(Runner::runFirst);
            return entrants;
        }
        List<Runner> passed = new ArrayList<>(entrants.subList(0, 1));
        try (OutputCheck<?>.Judge judge = check.start(setup, entrants.get(0))) {
            for (Runner candidate : entrants.subList(1, entrants.size())) {
                String difference = judge.difference(candidate);
                if (difference == null) {
                    passed.add(candidate);
                } else {
                    disqualified.add(new Ranking.Disqualified(candidate.variant.name(), difference));
                }
            }
        }
        return passed;
    }

    Comparison comparison() {
        return new Comparison(
                measurements,
                disqualified.isEmpty() ? race.speedups()[0][1] : Estimate.UNKNOWN,
                setup.margin(),
                disqualified);
    }

    Ranking ranking() {
        List<Ranking.Entry> entries = new ArrayList<>();
        int best = race.fastestFirst().get(0);
        int leader = best;
        int rank = 1;
        for (int variant : race.fastestFirst()) {
            // Ties go by the first of their group, or a chain of small steps would tie everything.
            if (Verdict.of(race.speedups()[leader][variant], setup.margin()) == Verdict.SLOWER) {
                leader = variant;
                rank = entries.size() + 1;
            }
            Estimate speed = race.speedups()[best][variant];
            entries.add(new Ranking.Entry(rank, measurements.get(variant), speed, Verdict.of(speed, setup.margin())));
        }
        return new Ranking(entries, disqualified);
    }
}
