package dev.clockwise.profiling.internal.auto;

import dev.clockwise.profiling.model.Exportable;
import java.nio.file.Files;
import java.nio.file.Path;

/** Reads a setting that names the file of a report. */
public final class ReportFile {
    private ReportFile() {}

    /** Fails now if the file cannot be written, rather than after the run that was to be measured. */
    public static Path of(String settingName, String setting) {
        Path file = Path.of(
                setting.replace("%p", Long.toString(ProcessHandle.current().pid())));
        Exportable.Format format = Exportable.Format.of(file);
        Path existing = file.toAbsolutePath().getParent();
        while (existing != null && !Files.exists(existing)) {
            existing = existing.getParent();
        }
        if (existing == null
                || !Files.isDirectory(existing)
                || !Files.isWritable(existing)
                || Files.isDirectory(file)) {
            throw new IllegalArgumentException(
                    settingName + " names " + file + ", where no " + format + " report can be written");
        }
        return file;
    }
}
