package dev.clockwise.profiling.diff;

import dev.clockwise.profiling.Report;
import dev.clockwise.profiling.benchmark.Estimate;
import dev.clockwise.profiling.diff.Change.Figures;
import dev.clockwise.profiling.diff.Change.Verdict;
import dev.clockwise.profiling.model.CommandStats;
import dev.clockwise.profiling.model.Spent;
import dev.clockwise.trace.CommandKind;
import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;

/** Judges the wall time and the parts of the time account, of which each process gives just one figure. */
final class HostChanges {
    /** What processes are assumed to differ by. Host time takes in the JIT, the collector and the scheduler. */
    private static final double SPREAD = 3;
    /** The same for the parts that are little but waiting to be scheduled. */
    private static final double SCHEDULER_SPREAD = 5;

    // One pause can multiply a small part, so a change must also be a share of the longer wall time, and a time in
    // itself.
    private static final double LEAST_SHARE = 0.15;
    private static final double LEAST_SHARE_IF_MEASURED = 0.02;
    private static final long LEAST_NANOS = 20_000_000;
    private static final long LEAST_NANOS_IF_MEASURED = 1_000_000;

    private HostChanges() {}

    static Change wallTime(Sides sides) {
        return change("wall time", sides, wall(sides), counts(sides, _ -> true), SPREAD);
    }

    static List<Change> account(Sides sides) {
        if (sides.anySampled()) {
            return List.of();
        }
        return Arrays.stream(Spent.values())
                .map(on -> change(
                        on.toString(),
                        sides,
                        Pair.of(sides, report -> nanos(report, on)),
                        counts(sides, kind -> growsWith(on, kind)),
                        spreadOf(on)))
                .filter(change -> change.before().nanos() + change.after().nanos() > 0)
                .toList();
    }

    /** Threads are added up, as their names and their shares of the work differ from run to run. */
    private static long nanos(Report report, Spent on) {
        return report.threads().stream()
                .mapToLong(thread -> Math.max(0, thread.time(on).toNanos()))
                .sum();
    }

    private static boolean growsWith(Spent on, CommandKind kind) {
        return switch (on) {
            case BUILDING, FIRST_LAUNCH -> false;
            case WAITING_FOR_KERNELS -> kind == CommandKind.KERNEL;
            case WAITING_FOR_TRANSFERS -> kind != CommandKind.KERNEL && kind != CommandKind.MARKER;
            default -> true;
        };
    }

    private static double spreadOf(Spent on) {
        return switch (on) {
            case START_LATENCY, WAKING_UP, UNEXPLAINED -> SCHEDULER_SPREAD;
            default -> SPREAD;
        };
    }

    private static Pair wall(Sides sides) {
        return Pair.of(sides, report -> report.profile().wallNanos());
    }

    private static Pair counts(Sides sides, Predicate<CommandKind> counted) {
        return Pair.of(
                sides,
                report -> report.commands().stream()
                        .filter(row -> counted.test(row.kind()))
                        .mapToLong(CommandStats::count)
                        .sum());
    }

    private static Change change(String name, Sides sides, Pair times, Pair counts, double spread) {
        Estimate assumed = Noise.assumed(times, spread);
        Estimate speedup = sides.showSpread() ? Noise.narrower(Noise.measured(times), assumed) : assumed;
        Verdict verdict = Noise.verdict(speedup);
        String note = "";
        if (verdict.isChange() && times.distance() < leastNanos(sides)) {
            verdict = Verdict.WITHIN_NOISE;
            note = "too small a part of the run";
        } else if (verdict.isChange() && counts.differs()) {
            double ratio = counts.ratio();
            Estimate ofOne = new Estimate(speedup.value() / ratio, speedup.low() / ratio, speedup.high() / ratio);
            if (Noise.verdict(ofOne) != verdict) {
                verdict = verdict == Verdict.SLOWER ? Verdict.MORE_WORK : Verdict.LESS_WORK;
                note = counts.medianAfter() + " commands, not " + counts.medianBefore();
            }
        }
        return new Change(
                name,
                "",
                new Figures(counts.medianBefore(), times.medianBefore(), times.medianBefore()),
                new Figures(counts.medianAfter(), times.medianAfter(), times.medianAfter()),
                speedup,
                verdict,
                note);
    }

    private static double leastNanos(Sides sides) {
        Pair wall = wall(sides);
        long longer = Math.max(wall.medianBefore(), wall.medianAfter());
        return sides.showSpread()
                ? Math.max(LEAST_NANOS_IF_MEASURED, LEAST_SHARE_IF_MEASURED * longer)
                : Math.max(LEAST_NANOS, LEAST_SHARE * longer);
    }
}
