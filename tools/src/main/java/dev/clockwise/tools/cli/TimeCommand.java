package dev.clockwise.tools.cli;

import dev.clockwise.Context;
import dev.clockwise.Device;
import dev.clockwise.profiling.benchmark.Comparison;
import dev.clockwise.profiling.model.Exportable;
import dev.clockwise.trace.Units;
import java.io.IOException;
import java.io.PrintWriter;
import java.lang.foreign.Arena;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(
        name = "time",
        description = "Measure a kernel from its signature, compare two, or explain one.",
        sortOptions = false,
        abbreviateSynopsis = true,
        footerHeading = "%nExamples:%n",
        footer = {
            "  clockwise time saxpy.cl --arg a=2",
            "  clockwise time old.cl new.cl --range 1024x1024 --groups 16x16 --arg n=1024",
            "  clockwise time blur.cl --kernel rows --range 1920x1080 --explain --output why.html"
        })
final class TimeCommand implements Callable<Integer> {
    @Spec
    private CommandSpec spec;

    @Mixin
    SubjectOptions what = new SubjectOptions();

    @Mixin
    Inputs inputs = new Inputs();

    @Mixin
    MethodOptions method = new MethodOptions();

    @Option(
            names = {"-d", "--device"},
            paramLabel = "DEVICE",
            description = "gpu, cpu, an index or part of a name.")
    @Nullable
    String device;

    @Option(
            names = "--timeout",
            paramLabel = "TIME",
            converter = DurationConverter.class,
            description = "When to give up on the whole run. Default: 2m.")
    Duration timeout = Duration.ofMinutes(2);

    @Option(
            names = {"-o", "--output"},
            paramLabel = "FILE",
            description = "Also save the result, in a file that ends in .json, .html, .csv or .txt.")
    List<Path> outputs = new ArrayList<>();

    @Override
    public Integer call() throws IOException, InterruptedException {
        if (ChildJvm.isThisOne()) {
            ChildJvm.dieWithParent();
            return time();
        }
        validate();
        return ChildJvm.run(arguments(), timeout, spec.commandLine().getErr());
    }

    private List<String> arguments() {
        return spec.root().commandLine().getParseResult().originalArgs();
    }

    /** Refuses what can be seen to be wrong without a device. */
    void validate() throws IOException {
        for (Path file : what.files) {
            ResultFiles.requireReadable(file);
        }
        for (Path output : outputs) {
            if (ResultFiles.requireWritable(output) == Exportable.Format.CHROME_TRACE) {
                throw new IllegalArgumentException(
                        "Only a report has a timeline for " + output + "; use .json or .html");
            }
        }
        if (what.count() > 1 && method.explain) {
            throw new IllegalArgumentException(
                    "--explain takes one launch, so give one file, kernel, range and group size");
        }
        if (!(method.tolerance >= 0)) {
            throw new IllegalArgumentException("--tolerance must be 0 or more, not " + method.tolerance);
        }
        if (method.budget != null && method.budget.compareTo(timeout) >= 0) {
            throw new IllegalArgumentException(
                    "--budget must be shorter than --timeout, which is " + Units.time(timeout));
        }
    }

    /** Does the work in this JVM. */
    int time() throws IOException {
        PrintWriter log = spec.commandLine().getErr();
        try (Arena arena = Arena.ofShared();
                Context cl = device == null ? Context.create() : Context.create(Device.matching(device))) {
            MissingValues missing = new MissingValues();
            List<Subject> subjects = what.build(cl, inputs, missing);
            missing.requireNone(arguments());
            Arguments made = new Arguments(cl, inputs, subjects, arena, log);
            List<Trial> trials = new ArrayList<>();
            for (Subject subject : subjects) {
                trials.add(Trial.of(cl.queue(), made.launchOf(subject), made.memoryOf(subject), arena));
            }
            Exportable result = method.run(cl.queue(), trials, log);
            spec.commandLine().getOut().println(result.toString().stripTrailing());
            for (Path output : outputs) {
                result.write(output);
            }
            return result instanceof Comparison comparison
                            && !comparison.disqualified().isEmpty()
                    ? ExitStatus.DIFFERENT
                    : 0;
        }
    }
}
