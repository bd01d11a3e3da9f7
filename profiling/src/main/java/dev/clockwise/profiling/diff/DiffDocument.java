package dev.clockwise.profiling.diff;

import static dev.clockwise.profiling.internal.export.Table.Unit.COUNT;
import static dev.clockwise.profiling.internal.export.Table.Unit.DECIMAL;
import static dev.clockwise.profiling.internal.export.Table.Unit.NANOS;
import static dev.clockwise.profiling.internal.export.Table.Unit.TEXT;

import dev.clockwise.profiling.diff.Change.Verdict;
import dev.clockwise.profiling.diff.FindingChange.Status;
import dev.clockwise.profiling.internal.export.Chart;
import dev.clockwise.profiling.internal.export.Document;
import dev.clockwise.profiling.internal.export.Table;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Lays a diff out as notes, tables and a chart. */
final class DiffDocument {
    private static final int MAX_NAMED = 3;
    private static final int MAX_CHARTED = 20;

    private DiffDocument() {}

    static Document of(ReportDiff diff) {
        List<Change> host = hostTime(diff);
        List<Chart.Group> groups = Stream.of(group("Commands", diff.commands()), group("Host time", host))
                .filter(group -> !group.ranges().isEmpty())
                .toList();
        Chart chart = new Chart.Ranges(
                "Speed-ups",
                "Above 1 is faster. A line is what noise leaves possible. At most " + MAX_CHARTED
                        + " commands are drawn.",
                DECIMAL,
                0,
                groups);
        return new Document(
                "Clockwise diff",
                Stream.concat(Stream.of(summary(diff)), diff.notes().stream()).toList(),
                null,
                List.of(),
                List.of(commands(diff.commands()), host(host), findings(diff.findings())),
                groups.isEmpty() ? List.of() : List.of(chart),
                null);
    }

    private static List<Change> hostTime(ReportDiff diff) {
        return Stream.concat(Stream.of(diff.wallTime()), diff.account().stream())
                .toList();
    }

    static String summary(ReportDiff diff) {
        List<Change> all =
                Stream.concat(diff.commands().stream(), hostTime(diff).stream()).toList();
        List<String> parts = new ArrayList<>();
        for (Verdict verdict : Verdict.values()) {
            if (verdict.isChange()) {
                name(
                        parts,
                        verdict.name(),
                        all.stream()
                                .filter(change -> change.verdict() == verdict)
                                .map(Change::name));
            }
        }
        for (Status status : List.of(Status.CAME, Status.WENT)) {
            name(
                    parts,
                    "findings that " + status,
                    diff.findings().stream()
                            .filter(change -> change.status() == status)
                            .map(change -> change.kind().name()));
        }
        String changes = parts.isEmpty() ? "No change beyond noise" : String.join("; ", parts);
        long unjudged = all.stream()
                .filter(change -> change.verdict() == Verdict.NOT_JUDGED)
                .count();
        return Character.toUpperCase(changes.charAt(0)) + changes.substring(1)
                + (unjudged == 0
                        ? ""
                        : "; " + unjudged + " of " + diff.commands().size() + " commands not judged") + ".";
    }

    private static void name(List<String> parts, String heading, Stream<String> subjects) {
        List<String> names = subjects.toList();
        if (!names.isEmpty()) {
            parts.add(heading.toLowerCase(Locale.ROOT).replace('_', ' ') + ": "
                    + String.join(", ", names.subList(0, Math.min(MAX_NAMED, names.size())))
                    + (names.size() > MAX_NAMED ? " and " + (names.size() - MAX_NAMED) + " more" : ""));
        }
    }

    private static Table commands(List<Change> changes) {
        Table.Builder<Change> table = Table.of("Commands", changes)
                .caption("Before and after are the median time of one run.")
                .nameColumn("command", Change::name)
                .column("kind", TEXT, Change::kind);
        return judged(table)
                .column("count before", COUNT, change -> change.before().count())
                .column("count after", COUNT, change -> change.after().count())
                .column(
                        "total before",
                        NANOS,
                        change -> unlessZero(change.before().totalNanos()))
                .column(
                        "total after",
                        NANOS,
                        change -> unlessZero(change.after().totalNanos()))
                .column("note", TEXT, DiffDocument::note)
                .build();
    }

    private static Table host(List<Change> changes) {
        Table.Builder<Change> table = Table.of("Host time", changes)
                .caption("The parts are of all threads together.")
                .nameColumn("spent on", Change::name);
        return judged(table).column("note", TEXT, DiffDocument::note).build();
    }

    private static Table.Builder<Change> judged(Table.Builder<Change> table) {
        return table.column("verdict", TEXT, change -> change.verdict().name())
                .column("before", NANOS, change -> unlessZero(change.before().nanos()))
                .column("after", NANOS, change -> unlessZero(change.after().nanos()))
                .column(
                        "speed-up",
                        DECIMAL,
                        change -> hasRatio(change) ? change.speedup().value() : null)
                .column(
                        "low",
                        DECIMAL,
                        change -> hasRatio(change) ? change.speedup().low() : null)
                .column(
                        "high",
                        DECIMAL,
                        change -> hasRatio(change) ? change.speedup().high() : null);
    }

    private static Table findings(List<FindingChange> changes) {
        return Table.of("Findings", changes)
                .caption("UNCLEAR means that only some reports have it, and that noise or sampling may be why.")
                .nameColumn("finding", change -> change.kind().name())
                .column("status", TEXT, change -> change.status().name())
                .column("reports before", COUNT, FindingChange::reportsBefore)
                .column("reports after", COUNT, FindingChange::reportsAfter)
                .column("at stake before", NANOS, change -> unlessZero(change.stakeBeforeNanos()))
                .column("at stake after", NANOS, change -> unlessZero(change.stakeAfterNanos()))
                .column("cause", TEXT, FindingChange::cause)
                .build();
    }

    private static Chart.Group group(String heading, List<Change> changes) {
        return new Chart.Group(
                heading,
                changes.stream()
                        .filter(DiffDocument::hasRatio)
                        .limit(MAX_CHARTED)
                        .map(change -> new Chart.Range(
                                change.name(),
                                change.speedup().value(),
                                change.speedup().low(),
                                change.speedup().high(),
                                change.verdict().isChange()))
                        .toList());
    }

    private static boolean hasRatio(Change change) {
        return !Double.isNaN(change.speedup().value())
                && change.before().nanos() > 0
                && change.after().nanos() > 0;
    }

    private static @Nullable String note(Change change) {
        return change.note().isEmpty() ? null : change.note();
    }

    private static @Nullable Long unlessZero(long nanos) {
        return nanos == 0 ? null : nanos;
    }
}
