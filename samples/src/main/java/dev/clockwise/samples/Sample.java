package dev.clockwise.samples;

import dev.clockwise.Context;
import dev.clockwise.Queue;
import dev.clockwise.profiling.Profiler;
import dev.clockwise.profiling.Report;
import dev.clockwise.profiling.benchmark.Benchmark;
import dev.clockwise.profiling.model.Exportable;
import dev.clockwise.profiling.model.Finding;
import dev.clockwise.profiling.model.Spent;
import dev.clockwise.profiling.model.ThreadAccount;
import dev.clockwise.trace.Units;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;

/** The options and the printing that the samples share. */
abstract class Sample implements Callable<Integer> {
    @CommandLine.Option(names = "--small", description = "Use tiny sizes, for a quick check or a simulator.")
    boolean small;

    @CommandLine.Option(
            names = "--report",
            paramLabel = "FILE",
            description = "Write the report: .html, .json, .trace.json, .csv or .txt.")
    private @Nullable Path reportFile;

    @CommandLine.Spec
    private CommandSpec spec;

    /** Runs the sample and returns its report. A wrong result throws. */
    abstract Exportable run() throws IOException, InterruptedException;

    @Override
    public final Integer call() throws IOException, InterruptedException {
        try {
            Exportable.Format format = reportFile == null ? null : Exportable.Format.of(reportFile);
            say(format == null ? "" : "The " + format + " report goes to " + reportFile + ".");
        } catch (IllegalArgumentException e) {
            throw new CommandLine.ParameterException(spec.commandLine(), e.getMessage(), e);
        }
        Exportable report = run();
        if (report instanceof Report profile && !profile.threads().isEmpty()) {
            sayUnexplained(profile.threads().get(0));
        }
        if (reportFile != null) {
            report.write(reportFile);
        }
        return 0;
    }

    private void sayUnexplained(ThreadAccount thread) {
        double inside = (double) thread.insideClockwise().toNanos();
        say(String.format(
                Locale.ROOT,
                "%nOf %s inside Clockwise, %.1f%% is unexplained and %.1f%% went on waking up.",
                Units.nanos(inside),
                100 * (double) thread.time(Spent.UNEXPLAINED).toNanos() / inside,
                100 * (double) thread.time(Spent.WAKING_UP).toNanos() / inside));
    }

    final void say(Object text) {
        if (!text.toString().isEmpty()) {
            spec.commandLine().getOut().println(text);
        }
    }

    final void heading(String text) {
        say("\n== " + text);
    }

    /** Prints a line of a table: a label, and cells that are aligned on the right. */
    final void row(Object label, Object... cells) {
        say(String.format(Locale.ROOT, "  %-30s", label)
                + Arrays.stream(cells)
                        .map(cell -> String.format(
                                Locale.ROOT, "%14s", cell instanceof Duration time ? Units.time(time) : cell))
                        .collect(Collectors.joining()));
    }

    final void sayFindings(Report report) {
        List<Finding> findings = report.findings();
        findings.forEach(finding -> say(finding.kind() + ": " + finding));
        if (findings.isEmpty()) {
            say("Clockwise finds nothing to mend here on this driver.");
        }
    }

    /** Returns a benchmark whose budget suits the sizes. */
    final Benchmark benchmark(Queue queue) {
        return small ? Benchmark.on(queue).budget(Duration.ofMillis(50)) : Benchmark.on(queue);
    }

    static Duration hostTime(Runnable work) {
        long start = System.nanoTime();
        work.run();
        return Duration.ofNanos(System.nanoTime() - start);
    }

    static Report profile(Runnable work, Context... contexts) {
        try (Profiler profiler = Profiler.attach(contexts)) {
            work.run();
            return profiler.report();
        }
    }

    static String ratio(Duration numerator, Duration denominator) {
        return String.format(Locale.ROOT, "%.2fx", (double) numerator.toNanos() / (double) denominator.toNanos());
    }
}
