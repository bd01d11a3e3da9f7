package dev.clockwise.tools.cli;

import dev.clockwise.Command;
import dev.clockwise.Queue;
import dev.clockwise.profiling.benchmark.Benchmark;
import dev.clockwise.profiling.benchmark.Comparison;
import dev.clockwise.profiling.benchmark.Mode;
import dev.clockwise.profiling.model.Exportable;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that say how launches are timed, and the benchmark that follows from them. */
final class MethodOptions {
    @Option(names = "--explain", description = "Find out by experiments what limits the kernel.")
    boolean explain;

    @Option(
            names = "--budget",
            paramLabel = "TIME",
            converter = DurationConverter.class,
            description = "When sampling stops, such as 500ms. Default: 0.8s, or 4s on a CPU.")
    @Nullable
    Duration budget;

    @Option(
            names = "--mode",
            paramLabel = "MODE",
            description = "back_to_back (the default), one_at_a_time or cold_cache.")
    Mode mode = Mode.BACK_TO_BACK;

    @Option(names = "--bytes", paramLabel = "N", description = "The bytes that one run moves, for a figure in GB/s.")
    @Nullable
    Long bytes;

    @Option(
            names = "--tolerance",
            paramLabel = "SHARE",
            description = "How far outputs may differ and count as the same. Default: 1e-4.")
    double tolerance = 1e-4;

    @Option(names = "--no-check", description = "Compare the times even if the outputs differ.")
    boolean unchecked;

    @Option(names = "--no-restore", description = "Let each run start from what the last one left.")
    boolean unrestored;

    Exportable run(Queue queue, List<Trial> trials, PrintWriter log) {
        Benchmark benchmark = Benchmark.on(queue).mode(mode);
        if (budget != null) {
            benchmark = benchmark.budget(budget);
        }
        if (bytes != null) {
            benchmark = benchmark.bytes(bytes);
        }
        Trial first = trials.getFirst();
        List<DeviceData<?>> outputs = trials.stream()
                .flatMap(trial -> trial.outputs().keySet().stream())
                .distinct()
                .toList();
        if (outputs.isEmpty()) {
            log.println("The run changed no buffer or image. Check that these arguments make the kernel do its work.");
        }
        if (explain) {
            // An explanation restores its own copies, and applies the tolerance to all of them.
            return (outputs.isEmpty() ? benchmark : benchmark.checking(outputs.getFirst().region, tolerance))
                    .explain(first.launch());
        }
        if (!unrestored && !outputs.isEmpty()) {
            log.println("Restored before each run: "
                    + String.join(", ", outputs.stream().map(data -> data.name).toList()));
            benchmark = benchmark.setUp(
                    outputs.stream().map(data -> data.restorer(queue)).toArray(Command[]::new));
        }
        return trials.size() == 1
                ? benchmark.measure(first.launch())
                : compare(benchmark, first, trials.getLast(), log);
    }

    private Comparison compare(Benchmark benchmark, Trial baseline, Trial candidate, PrintWriter log) {
        List<DeviceData<?>> unlike = unchecked ? List.of() : baseline.unlike(candidate);
        for (DeviceData<?> output : unlike) {
            if (!baseline.memory().contains(output) || !candidate.memory().contains(output)) {
                throw new IllegalArgumentException("Cannot compare the outputs, since only one kernel has "
                        + output.name + " with that type. Give the outputs the same names, or use --no-check.");
            }
        }
        // A benchmark checks one output, so each gets a brief comparison of its own.
        for (DeviceData<?> output : unlike) {
            Comparison check = benchmark
                    .checking(output.region, tolerance)
                    .budget(Duration.ofMillis(1))
                    .compare(baseline.launch(), candidate.launch());
            if (!check.disqualified().isEmpty()) {
                log.println(
                        "The two differ in " + output.name + ". To time them anyway, use --tolerance or --no-check.");
                return check;
            }
        }
        return benchmark.compare(baseline.launch(), candidate.launch());
    }
}
