package dev.clockwise.profiling.benchmark;

import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.CheckReturnValue;
import dev.clockwise.Command;
import dev.clockwise.Launch;
import dev.clockwise.Queue;
import dev.clockwise.Region;
import dev.clockwise.trace.DeviceType;
import dev.clockwise.trace.Units;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Times commands on a queue until the answer is known, or the budget is spent. It is immutable: each setting returns a new one.
 *
 * <p>Commands run many times, so one that changes its own input needs a {@linkplain #setUp set-up}. Use an in-order queue that has no
 * other work. Interrupting the thread ends a run with a {@link java.util.concurrent.CancellationException}.
 */
@CheckReturnValue
public final class Benchmark {
    private static final Duration GPU_BUDGET = Duration.ofMillis(800);
    // A CPU shares its cores with everything else, and takes longer to show the same thing.
    private static final Duration CPU_BUDGET = Duration.ofSeconds(4);

    final Setup setup;

    private Benchmark(Setup setup) {
        this.setup = setup;
    }

    /** Returns a benchmark with the default settings. */
    public static Benchmark on(Queue queue) {
        if (!queue.isInOrder()) {
            throw new IllegalArgumentException(
                    "Cannot benchmark on " + queue + ", whose runs would overlap; use an in-order queue");
        }
        Duration budget = queue.device().type() == DeviceType.CPU ? CPU_BUDGET : GPU_BUDGET;
        return new Benchmark(
                new Setup(queue, Mode.BACK_TO_BACK, budget, 0.005, 0.01, List.of(), null, 0, 0, () -> false));
    }

    /** Sets the conditions under which commands run. */
    public Benchmark mode(Mode mode) {
        return with(s -> s.mode = requireNonNull(mode));
    }

    /**
     * Sets the time after which sampling stops: by default 0.8 s, or 4 s on a CPU. A slow command overruns it, since a measurement
     * takes at least 7 runs and a verdict at least 15 of each variant.
     */
    public Benchmark budget(Duration budget) {
        if (budget.isNegative() || budget.isZero()) {
            throw new IllegalArgumentException("The budget must be positive, not " + Units.time(budget));
        }
        return with(s -> s.budget = budget);
    }

    /** Sets the half-width of the median's interval, as a share of it, at which {@link #measure} stops. The default is 0.005. */
    public Benchmark precision(double share) {
        return with(s -> s.precision = requireShare("precision", share));
    }

    /** Sets the difference within which variants count as {@link Verdict#SAME}. The default is 0.01. */
    public Benchmark margin(double share) {
        return with(s -> s.margin = requireShare("margin", share));
    }

    /** Sets commands that run, untimed, before every timed run. */
    public Benchmark setUp(Command... commands) {
        return with(s -> s.before = List.of(commands));
    }

    /**
     * Disqualifies a variant whose output differs from the first variant's by more than {@code tolerance} times the larger of the
     * expected value and the output's scale. That is about the median size of its numbers other than zero, or 1 for integers. Each variant
     * starts from the same contents.
     */
    public Benchmark checking(Region<?> output, double tolerance) {
        if (!(tolerance >= 0)) {
            throw new IllegalArgumentException("The tolerance must not be negative, but is " + tolerance);
        }
        return with(s -> s.check = new OutputCheck<>(output, tolerance));
    }

    Benchmark unchecked() {
        return with(s -> s.check = null);
    }

    /** Sets how many items one run handles, for {@link Measurement#itemsPerSecond}. */
    public Benchmark items(long count) {
        return with(s -> s.items = requirePositive("items", count));
    }

    /** Sets how many bytes one run moves, for {@link Measurement#gigabytesPerSecond}. Transfers and copies know their own. */
    public Benchmark bytes(long count) {
        return with(s -> s.bytes = requirePositive("bytes", count));
    }

    /**
     * Ends a run, as an interrupt does, once the condition holds, even while a kernel hangs. The calling thread asks it at least every
     * 50 ms while it waits. What is enqueued by then still runs.
     */
    public Benchmark cancelWhen(BooleanSupplier condition) {
        return with(s -> s.cancelled = requireNonNull(condition));
    }

    /** Measures a command, or the sum of a sequence of them. */
    public Measurement measure(Command... sequence) {
        return measure(Variant.of(sequence));
    }

    /** Measures a named sequence. */
    public Measurement measure(Variant variant) {
        return setup.withRunners(runners -> {
            Runner runner = runners.apply(variant);
            runner.runFirst();
            runner.useBatch(runner.neededBatch());
            Series series = new Series(runner);
            Measurement.Stop stop = setup.procedure().measure(series);
            boolean probesIdling = setup.mode() != Mode.COLD_CACHE
                    && Duration.ofNanos((long) Statistics.median(series.samples()))
                                    .multipliedBy(100)
                                    .compareTo(setup.budget())
                            < 0;
            return runner.result(series, stop, probesIdling ? runner.afterIdling() : new double[0]);
        });
    }

    /** Says how a candidate stands to a baseline, from shuffled, interleaved rounds. */
    public Comparison compare(Command baseline, Command candidate) {
        return compare(Variant.of(baseline), Variant.of(candidate));
    }

    /** Compares two named sequences. */
    public Comparison compare(Variant baseline, Variant candidate) {
        return setup.withRunners(runners -> new Contest(
                        setup,
                        Variant.toldApart(List.of(baseline, candidate)).stream()
                                .map(runners)
                                .toList())
                .comparison());
    }

    /** Ranks commands, the fastest first, from shuffled, interleaved rounds. */
    public Ranking rank(Command... commands) {
        return rank(Arrays.stream(commands).map(command -> Variant.of(command)).toList());
    }

    /** Ranks named sequences. The budget is for each two of them. */
    public Ranking rank(List<Variant> variants) {
        if (variants.isEmpty()) {
            throw new IllegalArgumentException("There is nothing to rank");
        }
        Setup longer =
                budget(setup.budget().multipliedBy(Math.max(2, variants.size())).dividedBy(2)).setup;
        return longer.withRunners(runners -> new Contest(
                        longer,
                        Variant.toldApart(variants).stream().map(runners).toList())
                .ranking());
    }

    /**
     * Finds out why a launch takes as long as it does, by experiments on copies of its buffers and images, which stay as they were.
     * Every run starts from their present contents, or from what the {@linkplain #setUp set-up} makes of them.
     *
     * @throws IllegalArgumentException if the range is empty, or the kernel keeps state in a variable of its program
     */
    public Explanation explain(Launch launch) {
        return Explainer.explain(this, launch);
    }

    static double requireShare(String name, double share) {
        if (!(share > 0 && share < 1)) {
            throw new IllegalArgumentException(
                    "The " + name + " is a share between 0 and 1, such as 0.01 for 1%, not " + share);
        }
        return share;
    }

    private static long requirePositive(String name, long count) {
        if (count <= 0) {
            throw new IllegalArgumentException("The number of " + name + " must be positive, not " + count);
        }
        return count;
    }

    private Benchmark with(Consumer<Draft> change) {
        Draft draft = new Draft(setup);
        change.accept(draft);
        return new Benchmark(new Setup(
                setup.queue(),
                draft.mode,
                draft.budget,
                draft.precision,
                draft.margin,
                draft.before,
                draft.check,
                draft.items,
                draft.bytes,
                draft.cancelled));
    }

    private static final class Draft {
        Mode mode;
        Duration budget;
        double precision;
        double margin;
        List<Command> before;

        @Nullable
        OutputCheck<?> check;

        long items;
        long bytes;
        BooleanSupplier cancelled;

        Draft(Setup setup) {
            mode = setup.mode();
            budget = setup.budget();
            precision = setup.precision();
            margin = setup.margin();
            before = setup.before();
            check = setup.check();
            items = setup.items();
            bytes = setup.bytes();
            cancelled = setup.cancelled();
        }
    }
}
