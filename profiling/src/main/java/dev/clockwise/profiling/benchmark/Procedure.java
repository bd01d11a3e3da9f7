package dev.clockwise.profiling.benchmark;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.function.LongSupplier;
import java.util.stream.IntStream;

/** When to stop: the rules for measuring one subject, and for racing several. */
record Procedure(
        long leastNanos, long budgetNanos, double precision, double margin, LongSupplier clock, Random random) {
    /** A race looks at its intervals a dozen times or so, each with this chance of error, which stays under 1% in all. */
    private static final double RISK_PER_LOOK = 0.0005;

    private static final double LOOK_GROWTH = 1.5;
    private static final int LEAST_BURSTS = 10;
    private static final int FIRST_LOOK = 20;
    private static final int MAX_BURSTS = 100_000;
    private static final long WARM_UP_NANOS = 40_000_000;

    /** A survey asks less than a race, since it looks for large effects among many subjects. */
    private static final double SURVEY_RISK = 0.01;

    /** With fewer rounds than this, the sign test gives no interval at that risk. */
    private static final int SURVEY_ROUNDS = 8;

    private static final int SLOW_SURVEY_ROUNDS = 3;
    private static final long SLOW_SURVEY_NANOS = 5_000_000_000L;

    /** The outcome of a race; {@code speedups[a][b]} is that of b over a. */
    @SuppressWarnings("ArrayRecordComponent") // never compared
    record Race(Estimate[][] speedups, List<Integer> fastestFirst, Measurement.Stop stop) {}

    Measurement.Stop measure(Series series) {
        long start = clock.getAsLong();
        series.warmUp(clock, Math.min(WARM_UP_NANOS, budgetNanos / 8), budgetNanos / 4);
        for (int look = LEAST_BURSTS; ; look = (int) (look * LOOK_GROWTH)) {
            while (series.bursts() < look && (series.bursts() < LEAST_BURSTS / 2 || hasTime(start))) {
                series.takeBurst();
            }
            boolean precise = series.bursts() >= LEAST_BURSTS
                    && Statistics.medianOfSeries(series.samples()).relativeError() <= precision;
            if (precise && clock.getAsLong() - start >= leastNanos) {
                return Measurement.Stop.PRECISION_REACHED;
            }
            if (!hasTime(start) || series.bursts() >= MAX_BURSTS) {
                return precise ? Measurement.Stop.PRECISION_REACHED : Measurement.Stop.BUDGET_SPENT;
            }
        }
    }

    /** Runs shuffled rounds until every pair of neighbours in the ranking has a verdict. */
    Race race(List<Series> all) {
        long start = clock.getAsLong();
        warmUp(all);
        double risk = RISK_PER_LOOK / Math.max(1, all.size() - 1);
        // With fewer rounds than this, even one variant winning them all would prove nothing.
        int leastRounds = (int) Math.ceil(Math.log(2 / risk) / Math.log(2)) + 1;
        List<Series> order = new ArrayList<>(all);
        for (int look = FIRST_LOOK; ; look = (int) (look * LOOK_GROWTH)) {
            while (all.get(0).bursts() < look && (all.get(0).bursts() < leastRounds || hasTime(start))) {
                Collections.shuffle(order, random);
                order.forEach(Series::takeBurst);
            }
            Race race = judge(all, risk);
            if (race.stop == Measurement.Stop.VERDICT_REACHED || !hasTime(start) || look >= MAX_BURSTS) {
                return race;
            }
        }
    }

    /** Runs shuffled rounds, and returns each subject's speed-up over the first. One whose speed-up is known drops out. */
    List<Estimate> survey(List<Series> all) {
        long start = clock.getAsLong();
        warmUp(all);
        Series baseline = all.getFirst();
        List<Series> open = new ArrayList<>(all);
        for (int look = FIRST_LOOK; ; look = (int) (look * LOOK_GROWTH)) {
            while (baseline.bursts() < look && needsRound(baseline.bursts(), start)) {
                Collections.shuffle(open, random);
                open.forEach(Series::takeBurst);
            }
            open.removeIf(series -> !series.equals(baseline) && isDecided(surveyed(baseline, series)));
            if (open.size() == 1 || !hasTime(start) || look >= MAX_BURSTS) {
                return all.stream().map(series -> surveyed(baseline, series)).toList();
            }
        }
    }

    private boolean needsRound(int done, long start) {
        return done < SLOW_SURVEY_ROUNDS
                || (done < SURVEY_ROUNDS && clock.getAsLong() - start < SLOW_SURVEY_NANOS)
                || hasTime(start);
    }

    private static Estimate surveyed(Series baseline, Series other) {
        double[] times = other.burstMedians();
        double[] before = Arrays.copyOf(baseline.burstMedians(), times.length);
        Estimate speedup = times.length >= SURVEY_ROUNDS
                ? Statistics.speedup(before, times, SURVEY_RISK)
                : Statistics.medianOfIndependent(Statistics.ratios(before, times));
        return speedup.widenedBy(baseline.coarseness() + other.coarseness());
    }

    private void warmUp(List<Series> all) {
        long share = budgetNanos / all.size();
        all.forEach(series -> series.warmUp(clock, Math.min(WARM_UP_NANOS, budgetNanos / 8) / all.size(), share / 5));
    }

    private Race judge(List<Series> all, double risk) {
        int count = all.size();
        List<double[]> rounds = all.stream().map(Series::burstMedians).toList();
        double[] coarseness = all.stream().mapToDouble(Series::coarseness).toArray();
        Estimate[][] speedups = new Estimate[count][count];
        for (int a = 0; a < count; a++) {
            speedups[a][a] = new Estimate(1, 1, 1);
            for (int b = 0; b < a; b++) {
                speedups[b][a] =
                        Statistics.speedup(rounds.get(b), rounds.get(a), risk).widenedBy(coarseness[a] + coarseness[b]);
                speedups[a][b] = speedups[b][a].inverse();
            }
        }
        List<Integer> order = IntStream.range(0, count)
                .boxed()
                .sorted(Comparator.comparingDouble(a -> Arrays.stream(speedups[a])
                        .mapToDouble(other -> Math.log(other.value()))
                        .sum()))
                .toList();
        boolean decided = IntStream.range(1, count).allMatch(i -> isDecided(speedups[order.get(i)][order.get(i - 1)]));
        return new Race(speedups, order, decided ? Measurement.Stop.VERDICT_REACHED : Measurement.Stop.BUDGET_SPENT);
    }

    /** A difference ends the race only once it is known well enough to quote. */
    private boolean isDecided(Estimate speedup) {
        Verdict verdict = Verdict.of(speedup, margin);
        return verdict == Verdict.SAME
                || (verdict != Verdict.INCONCLUSIVE
                        && speedup.relativeError() <= Math.min(0.05, Math.abs(Math.log(speedup.value())) / 3));
    }

    private boolean hasTime(long start) {
        return clock.getAsLong() - start < budgetNanos;
    }
}
