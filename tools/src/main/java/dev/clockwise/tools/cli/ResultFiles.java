package dev.clockwise.tools.cli;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.clockwise.profiling.Report;
import dev.clockwise.profiling.benchmark.Comparison;
import dev.clockwise.profiling.benchmark.Explanation;
import dev.clockwise.profiling.benchmark.Measurement;
import dev.clockwise.profiling.benchmark.Ranking;
import dev.clockwise.profiling.benchmark.Tuning;
import dev.clockwise.profiling.diff.ReportDiff;
import dev.clockwise.profiling.model.Exportable;
import java.io.IOException;
import java.nio.file.AccessMode;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.json.JsonMapper;

/** Reads a saved result of any kind, and checks where one is to be saved. */
final class ResultFiles {
    private record Header(@Nullable String format) {}

    private ResultFiles() {}

    static Exportable read(Path file) throws IOException {
        requireReadable(file);
        return switch (formatOf(file)) {
            case "clockwise-report" -> Report.read(file);
            case "clockwise-measurement" -> Measurement.read(file);
            case "clockwise-comparison" -> Comparison.read(file);
            case "clockwise-ranking" -> Ranking.read(file);
            case "clockwise-diff" -> ReportDiff.read(file);
            case "clockwise-tuning" -> Tuning.read(file);
            case "clockwise-explanation" -> Explanation.read(file);
            default ->
                throw new IOException(file + " is not a result that this release of Clockwise can read."
                        + " Only a result that was saved as .json reads back, and a .trace.json does not.");
        };
    }

    private static String formatOf(Path file) throws IOException {
        try {
            Header header = JsonMapper.shared().readValue(file, Header.class);
            return header == null ? "" : requireNonNullElse(header.format(), "");
        } catch (JacksonException e) {
            throw new IOException(
                    file + " is damaged or not JSON. Only a result that was saved as .json reads back.", e);
        }
    }

    static void requireReadable(Path file) throws IOException {
        file.getFileSystem().provider().checkAccess(file, AccessMode.READ);
        if (!Files.isRegularFile(file)) {
            throw new IOException(
                    file + (Files.isDirectory(file) ? " is a folder, not a file" : " is not a plain file"));
        }
    }

    /** Fails before the work is done, so that no result is lost. Returns the format that the name implies. */
    static Exportable.Format requireWritable(Path file) throws IOException {
        Exportable.Format format = Exportable.Format.of(file);
        if (Files.isDirectory(file)) {
            throw new IOException("Cannot write " + file + ": it is a folder");
        }
        Path folder = requireNonNull(file.toAbsolutePath().getParent());
        while (!Files.exists(folder)) {
            folder = requireNonNull(folder.getParent());
        }
        if (!Files.isDirectory(folder) || !Files.isWritable(folder)) {
            throw new IOException("Cannot write " + file + ": " + folder + " is not a folder that may be written to");
        }
        return format;
    }
}
