package dev.clockwise.profiling.internal.export;

import dev.clockwise.profiling.model.Finding;
import dev.clockwise.trace.Units;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Prints a document as aligned tables. */
public final class Text {
    private static final Pattern CONTROL = Pattern.compile("[\\p{Cc}\\u2028\\u2029]");

    private Text() {}

    public static String of(Document document) {
        StringBuilder out = new StringBuilder(plain(document.title())).append('\n');
        document.notes().forEach(note -> out.append(plain(note)).append('\n'));
        List<Finding> findings = document.findings();
        if (findings != null) {
            out.append(findings.isEmpty() ? "\nNo findings.\n" : "\nFindings\n");
            findings.forEach(finding -> append(out, finding));
        }
        document.tables().stream()
                .filter(table -> !table.rows().isEmpty())
                .forEach(table -> append(out, table.trimmed()));
        return out.toString();
    }

    private static void append(StringBuilder out, Finding finding) {
        String stretch = finding.stretch() == null ? "" : ", " + finding.stretch();
        out.append("  %s (%s at stake%s)\n".formatted(finding.kind(), Units.time(finding.atStake()), stretch));
        Stream.of(finding.cause(), finding.evidence(), finding.cure())
                .forEach(line -> out.append("    ").append(plain(line)).append('\n'));
        if (!finding.site().isEmpty()) {
            out.append("    at ").append(plain(finding.site())).append('\n');
        }
    }

    private static void append(StringBuilder out, Table table) {
        List<Table.Column> columns = table.columns();
        List<List<String>> lines =
                new ArrayList<>(List.of(columns.stream().map(Table.Column::name).toList()));
        for (List<@Nullable Object> row : table.rows()) {
            lines.add(IntStream.range(0, columns.size())
                    .mapToObj(c -> plain(columns.get(c).unit().format(row.get(c))))
                    .toList());
        }
        int[] widths = IntStream.range(0, columns.size())
                .map(c -> lines.stream()
                        .mapToInt(line -> line.get(c).length())
                        .max()
                        .orElseThrow())
                .toArray();
        out.append('\n').append(table.title()).append('\n');
        for (List<String> cells : lines) {
            StringBuilder line = new StringBuilder();
            for (int c = 0; c < widths.length; c++) {
                String padding = " ".repeat(widths[c] - cells.get(c).length());
                line.append("  ")
                        .append(
                                columns.get(c).unit() == Table.Unit.TEXT
                                        ? cells.get(c) + padding
                                        : padding + cells.get(c));
            }
            out.append(line.toString().stripTrailing()).append('\n');
        }
    }

    /** Keeps a label from breaking its row or steering the terminal. */
    private static String plain(String text) {
        return CONTROL.matcher(text).replaceAll("?");
    }
}
