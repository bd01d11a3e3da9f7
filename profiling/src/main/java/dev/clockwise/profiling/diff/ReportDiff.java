package dev.clockwise.profiling.diff;

import dev.clockwise.profiling.Report;
import dev.clockwise.profiling.internal.export.Exporters;
import dev.clockwise.profiling.internal.export.Json;
import dev.clockwise.profiling.internal.export.Text;
import dev.clockwise.profiling.model.Exportable;
import dev.clockwise.profiling.model.Spent;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/**
 * What got faster or slower between two sides, and which findings came and went. Its {@code toString} is the tables as text.
 *
 * @param notes sentences on how noise was allowed for, and on what limits the comparison
 * @param commands by name and kind, on all queues together; changes come first, the largest in total time leading
 * @param account the parts of the time account, of all threads together; none if a report is sampled
 */
public record ReportDiff(
        List<String> notes, Change wallTime, List<Change> commands, List<Change> account, List<FindingChange> findings)
        implements Exportable {
    private static final String KIND = "diff";

    public ReportDiff {
        notes = List.copyOf(notes);
        commands = List.copyOf(commands);
        account = List.copyOf(account);
        findings = List.copyOf(findings);
    }

    /** Compares two reports. They cannot show how much processes differ, so only a large change gets a verdict. */
    public static ReportDiff of(Report before, Report after) {
        return of(List.of(before), List.of(after));
    }

    /**
     * Compares two sides, each with one report for each process that ran it. With three or more a side, noise is measured.
     *
     * @throws IllegalArgumentException if a side has no report, or has one twice
     */
    public static ReportDiff of(List<Report> before, List<Report> after) {
        Sides sides = new Sides(before, after);
        List<Change> commands = CommandChanges.of(sides);
        List<Change> account = HostChanges.account(sides);
        return new ReportDiff(
                DiffNotes.of(sides),
                HostChanges.wallTime(sides),
                commands,
                account,
                FindingChanges.of(sides, commands, account));
    }

    /** Reads a diff that was written as JSON. */
    public static ReportDiff read(Path file) throws IOException {
        return Json.read(file, KIND, ReportDiff.class);
    }

    /**
     * Returns the change of the command with a label or kernel name.
     *
     * @throws IllegalArgumentException if none has the name, or commands of several kinds do
     */
    public Change command(String name) {
        List<Change> found =
                commands.stream().filter(change -> change.name().equals(name)).toList();
        if (found.isEmpty()) {
            throw new IllegalArgumentException("No command is named " + name + "; the reports have "
                    + commands.stream().map(Change::name).distinct().sorted().toList());
        }
        if (found.size() > 1) {
            throw new IllegalArgumentException("Commands of the kinds "
                    + found.stream().map(Change::kind).sorted().toList() + " are named " + name
                    + "; pick one from commands()");
        }
        return found.getFirst();
    }

    /** Returns the change of a part of the time account, unless a report is sampled or none spent time on it. */
    public Optional<Change> part(Spent on) {
        return account.stream()
                .filter(change -> change.name().equals(on.toString()))
                .findFirst();
    }

    /** Returns one sentence on what changed. */
    public String summary() {
        return DiffDocument.summary(this);
    }

    @Override
    public void write(Writer out, Format format) throws IOException {
        Exporters.write(out, format, KIND, this, () -> DiffDocument.of(this));
    }

    @Override
    public String toString() {
        return Text.of(DiffDocument.of(this));
    }
}
