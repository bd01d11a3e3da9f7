package dev.clockwise.profiling.internal.export;

import dev.clockwise.trace.Units;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Rows of strings and numbers, with null for a cell that does not apply.
 *
 * @param caption what the page says of the columns, or empty
 * @param subjects one for each row, or none if the rows have no slices in a timeline
 */
public record Table(
        String title, String caption, List<Column> columns, List<List<@Nullable Object>> rows, List<Subject> subjects) {
    /** What a column holds, which decides how it is printed. */
    public enum Unit {
        TEXT(""),
        COUNT(""),
        NANOS(" (ns)"),
        BYTES(" (bytes)"),
        SHARE(" (fraction)"),
        DECIMAL("");

        final String csvSuffix;

        Unit(String csvSuffix) {
            this.csvSuffix = csvSuffix;
        }

        String format(@Nullable Object cell) {
            if (!(cell instanceof Number number)) {
                return Objects.toString(cell, "");
            }
            return switch (this) {
                case TEXT, COUNT -> number.toString();
                case NANOS -> Units.nanos(number.doubleValue());
                case BYTES -> Units.bytes(number.longValue());
                case SHARE -> String.format(Locale.ROOT, "%.1f%%", 100 * number.doubleValue());
                case DECIMAL -> String.format(Locale.ROOT, "%.3f", number.doubleValue());
            };
        }
    }

    /** The page keeps the column that names the rows in sight, or else the first. */
    public record Column(String name, Unit unit, boolean namesRows) {}

    public static <T> Builder<T> of(String title, List<T> rows) {
        return new Builder<>(title, rows);
    }

    /** Makes a table from objects, a column at a time. */
    public static final class Builder<T> {
        private final String title;
        private final List<T> source;
        private final List<Column> columns = new ArrayList<>();
        private final List<List<@Nullable Object>> rows = new ArrayList<>();
        private String caption = "";
        private List<Subject> subjects = List.of();

        /** Reads one cell of a row. */
        public interface Cell<T> {
            @Nullable
            Object of(T row);
        }

        private Builder(String title, List<T> source) {
            this.title = title;
            this.source = source;
            source.forEach(row -> rows.add(new ArrayList<>()));
        }

        public Builder<T> caption(String text) {
            caption = text;
            return this;
        }

        Builder<T> about(Function<T, Subject> subject) {
            subjects = source.stream().map(subject).toList();
            return this;
        }

        public Builder<T> column(String name, Unit unit, Cell<T> cell) {
            return add(new Column(name, unit, false), cell);
        }

        public Builder<T> nameColumn(String name, Cell<T> cell) {
            return add(new Column(name, Unit.TEXT, true), cell);
        }

        private Builder<T> add(Column column, Cell<T> cell) {
            columns.add(column);
            for (int i = 0; i < rows.size(); i++) {
                Object value = cell.of(source.get(i));
                rows.get(i).add(value instanceof Duration time ? (Object) time.toNanos() : value);
            }
            return this;
        }

        public Table build() {
            return new Table(title, caption, columns, rows, subjects);
        }
    }

    /** Returns the table without the columns that have nothing in them. */
    Table trimmed() {
        List<Integer> kept = IntStream.range(0, columns.size())
                .filter(c -> rows.stream().anyMatch(row -> row.get(c) != null))
                .boxed()
                .toList();
        List<List<@Nullable Object>> shorter = new ArrayList<>();
        for (List<@Nullable Object> row : rows) {
            List<@Nullable Object> cells = new ArrayList<>();
            kept.forEach(c -> cells.add(row.get(c)));
            shorter.add(cells);
        }
        return new Table(title, caption, kept.stream().map(columns::get).toList(), shorter, subjects);
    }
}
