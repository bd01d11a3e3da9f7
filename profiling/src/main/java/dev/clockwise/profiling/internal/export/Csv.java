package dev.clockwise.profiling.internal.export;

import java.io.IOException;
import java.io.Writer;
import java.util.List;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Writes a table as RFC 4180 has it, with plain numbers. */
final class Csv {
    private static final Pattern FORMULA = Pattern.compile("^(?=\\s*[-=+@]|[\\t\\r])");

    private Csv() {}

    static void write(Writer out, Table table) throws IOException {
        out.write(table.columns().stream()
                .map(column -> column.name() + column.unit().csvSuffix)
                .collect(Collectors.joining(",", "", "\r\n")));
        for (List<@Nullable Object> row : table.rows()) {
            StringJoiner line = new StringJoiner(",", "", "\r\n");
            row.forEach(value -> line.add(cell(value)));
            out.write(line.toString());
        }
    }

    private static String cell(@Nullable Object value) {
        if (!(value instanceof String text)) {
            return Objects.toString(value, "");
        }
        // A spreadsheet would run a label that starts like a formula, even in quotes.
        return '"' + FORMULA.matcher(text).replaceFirst("'").replace("\"", "\"\"") + '"';
    }
}
