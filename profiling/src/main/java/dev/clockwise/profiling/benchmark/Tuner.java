package dev.clockwise.profiling.benchmark;

import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.CheckReturnValue;
import dev.clockwise.Command;
import dev.clockwise.Kernel;
import dev.clockwise.Source;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the defines and group sizes with which a kernel is fastest. It is immutable: each setting returns a new one.
 *
 * <p>The benchmark supplies the mode, set-up and cancellation. If it {@linkplain Benchmark#checking checks outputs}, the first
 * configuration that runs is the reference, unless {@link #reference} gives another.
 */
@CheckReturnValue
public final class Tuner {
    /** The most configurations, before constraints, that one tuner takes. */
    public static final int MAX_CONFIGURATIONS = 1_000_000;

    private final Benchmark benchmark;
    private final Source source;
    private final String kernel;
    private final List<Axis> axes;
    private final Predicate<Configuration> constraint;
    private final Consumer<Progress> progress;
    private final @Nullable Command reference;

    private record Axis(String name, List<Integer> values, boolean isDefine) {}

    /** How far a stage of the search has got. */
    public record Progress(String stage, int done, int total) {
        @Override
        public String toString() {
            return stage + " " + done + "/" + total;
        }
    }

    private Tuner(
            Benchmark benchmark,
            Source source,
            String kernel,
            List<Axis> axes,
            Predicate<Configuration> constraint,
            Consumer<Progress> progress,
            @Nullable Command reference) {
        this.benchmark = benchmark;
        this.source = source;
        this.kernel = kernel;
        this.axes = axes;
        this.constraint = constraint;
        this.progress = progress;
        this.reference = reference;
    }

    /** Returns a tuner for one kernel of a source, with no parameters yet. */
    public static Tuner of(Benchmark benchmark, Source source, String kernel) {
        return new Tuner(benchmark, source, kernel, List.of(), configuration -> true, step -> {}, null);
    }

    /** Adds a parameter that is also a macro of the source. */
    public Tuner define(String name, int... values) {
        return with(name, values, true);
    }

    /** Adds a parameter that only the launch uses, such as a group size, and that so needs no build of its own. */
    public Tuner parameter(String name, int... values) {
        return with(name, values, false);
    }

    private Tuner with(String name, int[] values, boolean isDefine) {
        if (values.length == 0 || axes.stream().anyMatch(axis -> axis.name.equals(name))) {
            throw new IllegalArgumentException(
                    "The parameter " + name + " must be given once, with at least one value");
        }
        List<Axis> more = Stream.concat(
                        axes.stream(),
                        Stream.of(new Axis(
                                name, IntStream.of(values).distinct().boxed().toList(), isDefine)))
                .toList();
        if (more.stream().mapToLong(axis -> axis.values.size()).reduce(1, Math::multiplyExact) > MAX_CONFIGURATIONS) {
            throw new IllegalArgumentException(
                    "With " + name + " there are over " + MAX_CONFIGURATIONS + " configurations; give fewer values");
        }
        return new Tuner(benchmark, source, kernel, more, constraint, progress, reference);
    }

    /** Leaves out the configurations for which a condition is false. */
    public Tuner where(Predicate<Configuration> condition) {
        return new Tuner(benchmark, source, kernel, axes, constraint.and(condition), progress, reference);
    }

    /** Sets what is told, on the calling thread, after each step. */
    public Tuner onProgress(Consumer<Progress> listener) {
        return new Tuner(benchmark, source, kernel, axes, constraint, requireNonNull(listener), reference);
    }

    /** Sets a command that is known to compute the right output. */
    public Tuner reference(Command known) {
        if (benchmark.setup.check() == null) {
            throw new IllegalStateException("A reference needs an output to compare; call checking() on the benchmark");
        }
        return new Tuner(benchmark, source, kernel, axes, constraint, progress, known);
    }

    /**
     * Runs the search. What does not build or launch is skipped, and the programs are closed afterwards.
     *
     * @param launch makes the command for a configuration from the kernel that was built for it
     * @throws IllegalStateException with the reasons, if no configuration works
     */
    public Tuning tune(BiFunction<Kernel, Configuration, Command> launch) {
        Stream<Configuration> all = Stream.of(new Configuration(Map.of(), Map.of()));
        for (Axis axis : axes) {
            all = all.flatMap(
                    partial -> axis.values.stream().map(value -> partial.with(axis.name, value, axis.isDefine)));
        }
        List<Configuration> allowed = all.filter(constraint).toList();
        Tuning tuning = benchmark.setup.withRunners(runners -> {
            try (Candidates candidates = new Candidates(benchmark.setup, source, kernel, runners)) {
                candidates.admit(allowed, reference, launch, progress);
                return new Search(benchmark, progress).run(candidates);
            }
        });
        // The checked output is being put back.
        benchmark.setup.waits().finish();
        return tuning;
    }
}
