package dev.clockwise.tools.cli;

import dev.clockwise.profiling.Report;
import dev.clockwise.profiling.diff.ReportDiff;
import dev.clockwise.profiling.model.Exportable.Format;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** Compares saved reports. */
@Command(
        name = "diff",
        description = "Say what got faster or slower between two reports, and which findings came and went.")
final class DiffCommand implements Callable<Integer> {
    @Spec
    private CommandSpec spec;

    @Parameters(
            index = "0",
            paramLabel = "BEFORE",
            description = "A report as .json, or a folder with one for each process.")
    private Path before = Path.of("");

    @Parameters(index = "1", paramLabel = "AFTER", description = "The same, after the change.")
    private Path after = Path.of("");

    @Option(
            names = {"-o", "--output"},
            paramLabel = "FILE",
            description = "Write it to a file that ends in .html, .json, .csv or .txt.")
    private @Nullable Path output;

    @Override
    public Integer call() throws IOException {
        List<Path> earlier = files(before);
        List<Path> later = files(after);
        if (output != null) {
            requireFitForOutput(
                    output, Stream.concat(earlier.stream(), later.stream()).toList());
        }
        ReportDiff diff = ReportDiff.of(read(earlier), read(later));
        if (output == null) {
            diff.write(spec.commandLine().getOut(), Format.TEXT);
        } else {
            diff.write(output);
        }
        return 0;
    }

    private static void requireFitForOutput(Path file, List<Path> reports) throws IOException {
        if (ResultFiles.requireWritable(file) == Format.CHROME_TRACE) {
            throw new IllegalArgumentException(
                    "A diff has no timeline; end " + file + " in .html, .json, .csv or .txt");
        }
        for (Path report : reports) {
            if (Files.exists(file) && Files.isSameFile(file, report)) {
                throw new IOException("Cannot write " + file + ": it is one of the files to compare");
            }
        }
    }

    private static List<Path> files(Path side) throws IOException {
        if (!Files.exists(side)) {
            throw new IOException("There is no file or folder " + side);
        }
        if (!Files.isDirectory(side)) {
            return List.of(side);
        }
        try (Stream<Path> all = Files.list(side)) {
            List<Path> reports = all.filter(DiffCommand::isJson).sorted().toList();
            if (reports.isEmpty()) {
                throw new IOException("The folder " + side + " has no report that ends in .json");
            }
            return reports;
        }
    }

    private static boolean isJson(Path file) {
        return Files.isRegularFile(file)
                && file.toString().toLowerCase(Locale.ROOT).endsWith(".json")
                && Format.of(file) == Format.JSON;
    }

    private static List<Report> read(List<Path> files) throws IOException {
        List<Report> reports = new ArrayList<>();
        for (Path file : files) {
            reports.add(Report.read(file));
        }
        return reports;
    }
}
