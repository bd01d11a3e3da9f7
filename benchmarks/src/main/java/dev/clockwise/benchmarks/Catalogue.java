package dev.clockwise.benchmarks;

import dev.clockwise.Context;
import dev.clockwise.Device;
import dev.clockwise.Launch;
import dev.clockwise.profiling.Profiler;
import dev.clockwise.profiling.Report;
import dev.clockwise.profiling.benchmark.Benchmark;
import dev.clockwise.profiling.model.Finding;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;

/** Scores the report, and {@code explain}, on programs whose mistake is known. */
@CommandLine.Command(name = "catalogue", description = "Check that the cause of each of some slow programs is named.")
final class Catalogue implements Runnable {
    /** A cure that gains less shows that the mistake is none on this device. */
    private static final double LEAST_GAIN = 1.25;

    private static final int RUNS = 3;

    @CommandLine.Parameters(
            arity = "0..1",
            paramLabel = "REGEX",
            description = "Run only the programs whose name matches.")
    String filter = "";

    private int slow;
    private int named;
    private int falselyNamed;
    private int stakes;
    private int fairStakes;

    @Override
    public void run() {
        Bench.print(
                "On %s%n%n| mistake | slower by | named | named of the cure | at stake / saved |%n|---|---:|---|---|---:|",
                Device.matching(System.getenv().getOrDefault("CLOCKWISE_DEVICE", "")));
        Stream.of(SolverMistakes.ALL, PipelineMistakes.ALL, KernelMistakes.ALL, FurtherMistakes.ALL)
                .flatMap(List::stream)
                .filter(program ->
                        Pattern.compile(filter).matcher(program.name()).find())
                .forEach(this::score);
        Bench.print(
                "%nOf %d programs that are slow here, %d have their cause named, and %d of their cures have it named too.",
                slow, named, falselyNamed);
        Bench.print(
                "Of %d findings, %d have within a factor of two at stake of what the cure saved.", stakes, fairStakes);
    }

    private void score(SlowProgram program) {
        try (Context cl = Context.create()) {
            SlowProgram.Versions versions = program.prepare().apply(cl);
            Report before = typicalRun(cl, versions.slow());
            Report after = typicalRun(cl, versions.cured());
            double saved = (double) before.wallTime().minus(after.wallTime()).toNanos();
            double gain = (double) before.wallTime().toNanos()
                    / (double) after.wallTime().toNanos();
            // A program that pauses is slow if the cure saves a noticeable time.
            if (gain < LEAST_GAIN && saved < 0.1 * (double) before.wallTime().toNanos()) {
                Bench.print("| %s | %.2f | not slow here | | |", program.name(), gain);
                return;
            }
            Optional<Finding> first = before.findings().stream().findFirst();
            Optional<Finding> right = first.filter(
                    finding -> program.causes().contains(finding.kind().name()));
            List<String> said = new ArrayList<>(
                    first.stream().map(finding -> finding.kind().name()).toList());
            said.addAll(right.isPresent() ? List.of() : explain(cl, versions.slowLaunch()));
            List<String> saidOfCure = new ArrayList<>(after.findings().stream()
                    .map(finding -> finding.kind().name())
                    .toList());
            saidOfCure.addAll(explain(cl, versions.curedLaunch()));
            saidOfCure.retainAll(program.causes());
            boolean hit = !Collections.disjoint(said, program.causes());
            double stake = right.map(finding -> (double) finding.atStake().toNanos() / saved)
                    .orElse(Double.NaN);
            slow++;
            named += hit ? 1 : 0;
            falselyNamed += saidOfCure.isEmpty() ? 0 : 1;
            stakes += right.isPresent() ? 1 : 0;
            fairStakes += stake >= 0.5 && stake <= 2 ? 1 : 0;
            Bench.print(
                    "| %s | %.1f | %s%s | %s | %s |",
                    program.name(),
                    gain,
                    hit ? "" : "MISSED: ",
                    String.join(", ", said),
                    String.join(", ", saidOfCure),
                    right.isEmpty() ? "" : String.format(Locale.ROOT, "%.2f", stake));
        }
    }

    private static List<String> explain(Context cl, @Nullable Launch launch) {
        return launch == null
                ? List.of()
                : Benchmark.on(cl.queue()).explain(launch).causes().stream()
                        .map(cause -> cause.kind().name())
                        .toList();
    }

    /** Returns the report of middling length, after a run to warm up. */
    private static Report typicalRun(Context cl, Runnable version) {
        List<Report> reports = new ArrayList<>();
        for (int run = 0; run <= RUNS; run++) {
            try (Profiler profiler = Profiler.attach(cl)) {
                version.run();
                cl.queue().finish();
                reports.add(profiler.report());
            }
        }
        return reports.stream()
                .skip(1)
                .sorted(Comparator.comparing(Report::wallTime))
                .toList()
                .get(RUNS / 2);
    }
}
