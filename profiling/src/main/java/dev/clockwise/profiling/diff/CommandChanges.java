package dev.clockwise.profiling.diff;

import dev.clockwise.profiling.Report;
import dev.clockwise.profiling.benchmark.Estimate;
import dev.clockwise.profiling.diff.Change.Figures;
import dev.clockwise.profiling.diff.Change.Verdict;
import dev.clockwise.profiling.model.CommandStats;
import dev.clockwise.profiling.model.Profile;
import dev.clockwise.profiling.model.Stats;
import dev.clockwise.trace.CommandKind;
import dev.clockwise.trace.Units;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Judges each command by the time of one run, so that the sides may have run it any number of times. */
final class CommandChanges {
    private static final int LEAST_RUNS = 5;
    /** A few steps of a coarse clock. */
    private static final long LEAST_NANOS = 2_000;

    // What processes are assumed to differ by. On a CPU, the time of a short run depends on which caches hold its data.
    private static final double GPU_KERNEL_SPREAD = 1.2;
    private static final double SPREAD = 1.5;
    private static final double SHORT_RUN_SPREAD = 2.5;
    private static final long SHORT_RUN_NANOS = 500_000;

    private static final double FASTEST_RUNS = 0.05;
    private static final double NOTABLE_TAIL = 3;

    private record Key(String name, CommandKind kind) {}

    private final Sides sides;
    private final Key key;
    private final List<CommandStats> before;
    private final List<CommandStats> after;
    private final List<Stats> runsBefore;
    private final List<Stats> runsAfter;
    private final Pair counts;
    private final Pair medians;
    private final List<String> notes = new ArrayList<>();
    private Estimate speedup = Noise.UNKNOWN;

    private CommandChanges(Sides sides, Key key, List<CommandStats> before, List<CommandStats> after) {
        this.sides = sides;
        this.key = key;
        this.before = before;
        this.after = after;
        boolean steady = rows().allMatch(row -> row.steady().count() > 0);
        this.runsBefore = runs(before, steady);
        this.runsAfter = runs(after, steady);
        this.counts = new Pair(before, after, CommandStats::count);
        this.medians = Noise.quantiles(runsBefore, runsAfter, 0.5, 0);
    }

    static List<Change> of(Sides sides) {
        Map<Key, List<CommandStats>> before = byKey(sides.before());
        Map<Key, List<CommandStats>> after = byKey(sides.after());
        return Stream.concat(before.keySet().stream(), after.keySet().stream())
                .distinct()
                .map(key -> new CommandChanges(
                                sides, key, before.getOrDefault(key, List.of()), after.getOrDefault(key, List.of()))
                        .change())
                .sorted(Comparator.comparing(
                                (Change change) -> !change.verdict().isChange())
                        .thenComparingLong(change -> -Math.abs(
                                change.before().totalNanos() - change.after().totalNanos())))
                .toList();
    }

    /** Returns one row for each report that has the command. Queues are joined, as their names depend on the order of their making. */
    private static Map<Key, List<CommandStats>> byKey(List<Report> reports) {
        Map<Key, List<CommandStats>> rows = new LinkedHashMap<>();
        for (Report report : reports) {
            report.commands().stream()
                    .filter(row -> row.count() > 0)
                    .collect(Collectors.toMap(
                            row -> new Key(row.name(), row.kind()), row -> row, CommandStats::plus, LinkedHashMap::new))
                    .forEach((key, row) ->
                            rows.computeIfAbsent(key, _ -> new ArrayList<>()).add(row));
        }
        return rows;
    }

    private static List<Stats> runs(List<CommandStats> rows, boolean steady) {
        return rows.stream().map(row -> steady ? row.steady() : row.execution()).toList();
    }

    private Stream<CommandStats> rows() {
        return Stream.concat(before.stream(), after.stream());
    }

    private Change change() {
        Verdict verdict = verdict();
        if (rows().anyMatch(row -> row.failed() > 0)) {
            notes.add("some runs failed");
        }
        Pair totals = new Pair(before, after, CommandStats::totalNanos);
        return new Change(
                key.name,
                key.kind.name().toLowerCase(Locale.ROOT),
                new Figures(counts.medianBefore(), medians.medianBefore(), totals.medianBefore()),
                new Figures(counts.medianAfter(), medians.medianAfter(), totals.medianAfter()),
                speedup,
                verdict,
                String.join("; ", notes));
    }

    private Verdict verdict() {
        if (key.name.equals(Profile.OTHER)) {
            return notJudged("a mix of commands");
        }
        if (isInSome(before, sides.before()) || isInSome(after, sides.after())) {
            return notJudged("only some reports of a side have it");
        }
        if (before.isEmpty() || after.isEmpty()) {
            List<Report> without = before.isEmpty() ? sides.before() : sides.after();
            return without.stream().anyMatch(report -> report.profile().unlabelled() > 0)
                    ? notJudged("may be under " + Profile.OTHER)
                    : before.isEmpty() ? Verdict.ADDED : Verdict.REMOVED;
        }
        Verdict ofTime = verdictOnTime();
        noteSizes();
        if (ofTime.isChange() || !counts.differs()) {
            return ofTime;
        }
        return counts.ratio() < 1 ? Verdict.MORE_WORK : Verdict.LESS_WORK;
    }

    private static boolean isInSome(List<CommandStats> rows, List<Report> reports) {
        return !rows.isEmpty() && rows.size() < reports.size();
    }

    private Verdict verdictOnTime() {
        long fewest = Stream.concat(runsBefore.stream(), runsAfter.stream())
                .mapToLong(Stats::count)
                .min()
                .orElseThrow();
        if (fewest == 0) {
            return notJudged("no usable timestamps");
        }
        if (fewest < LEAST_RUNS && !sides.areMany()) {
            return notJudged("too few timed runs");
        }
        // Other work on the machine moves the median, and so does another mix of sizes. The fastest runs must agree.
        Estimate ofMedian = speedupAt(0.5);
        speedup = Noise.covering(ofMedian, speedupAt(FASTEST_RUNS));
        Verdict verdict = Noise.verdict(speedup);
        if (verdict.isChange() && medians.distance() < LEAST_NANOS) {
            notes.add("differs by under " + Units.nanos((double) LEAST_NANOS));
            return Verdict.WITHIN_NOISE;
        }
        if (!verdict.isChange()) {
            if (Noise.verdict(ofMedian).isChange()) {
                notes.add("the median moved, but the fastest runs did not");
            }
            noteTail();
        }
        return verdict;
    }

    private Estimate speedupAt(double quantile) {
        Estimate assumed = Noise.assumed(runsBefore, runsAfter, quantile, assumedSpread());
        return sides.showSpread()
                ? Noise.narrower(Noise.measured(Noise.quantiles(runsBefore, runsAfter, quantile, 0)), assumed)
                : assumed;
    }

    private double assumedSpread() {
        boolean onGpu = sides.profiles()
                .flatMap(profile -> profile.devices().stream())
                .filter(device -> !device.type().isGpu())
                .noneMatch(cpu -> rows().anyMatch(row ->
                        row.device().equals(cpu.name()) || row.device().equals("several")));
        if (onGpu && key.kind == CommandKind.KERNEL) {
            return GPU_KERNEL_SPREAD;
        }
        return Math.max(medians.medianBefore(), medians.medianAfter()) < SHORT_RUN_NANOS ? SHORT_RUN_SPREAD : SPREAD;
    }

    /** A few long runs are as often the scheduler's doing as the program's, so they get a note and no verdict. */
    private void noteTail() {
        Pair means =
                new Pair(runsBefore, runsAfter, runs -> (double) runs.mean().toNanos());
        double beyondMedian = means.ratio() / medians.ratio();
        if (Math.max(beyondMedian, 1 / beyondMedian) > NOTABLE_TAIL && means.distance() >= LEAST_NANOS) {
            notes.add("long runs moved the mean from " + Units.nanos((double) means.medianBefore()) + " to "
                    + Units.nanos((double) means.medianAfter()));
        }
    }

    private void noteSizes() {
        Pair sizes = new Pair(before, after, CommandChanges::sizeOfRun);
        if (sizes.differs() && sizes.medianBefore() > 0 && sizes.medianAfter() > 0) {
            notes.add(
                    key.kind == CommandKind.KERNEL
                            ? sizes.medianAfter() + " work-items a run, not " + sizes.medianBefore()
                            : Units.bytes(sizes.medianAfter()) + " a run, not " + Units.bytes(sizes.medianBefore()));
        }
    }

    /** Returns the mean work-items or bytes, or 0 if that is not known. */
    private static double sizeOfRun(CommandStats row) {
        if (row.kind() != CommandKind.KERNEL) {
            return (double) row.bytes() / Math.max(1, row.count() - row.failed() - row.badTimestamps());
        }
        double items = 0;
        long runs = 0;
        for (CommandStats.Shape shape : row.shapes()) {
            long own = Math.max(1, shape.steady().count());
            items += (double) shape.workItems() * own;
            runs += own;
        }
        return items / Math.max(1, runs);
    }

    private Verdict notJudged(String why) {
        notes.add(why);
        return Verdict.NOT_JUDGED;
    }
}
