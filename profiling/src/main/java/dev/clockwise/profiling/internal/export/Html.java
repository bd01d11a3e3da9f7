package dev.clockwise.profiling.internal.export;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.clockwise.profiling.model.Finding;
import dev.clockwise.profiling.model.Spent;
import dev.clockwise.profiling.model.ThreadAccount;
import dev.clockwise.profiling.model.Timeline;
import dev.clockwise.trace.Units;
import java.io.IOException;
import java.io.InputStream;
import java.io.Writer;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.SerializableString;
import tools.jackson.core.io.CharacterEscapes;

/** Writes one page: the document as JSON, and a script that shows it without ever parsing a name as markup. */
final class Html {
    private Html() {}

    static void write(Writer out, Document document) throws IOException {
        out.write("<!DOCTYPE html>\n<html lang=\"en\"><head><meta charset=\"utf-8\">"
                + "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\"><title>Clockwise</title>\n<style>\n"
                + resource("page.css")
                + "</style></head>\n<body><main></main><noscript>This page needs JavaScript.</noscript>\n"
                + "<script type=\"application/json\" id=\"data\">");
        try (JsonGenerator json = Json.MAPPER.writer().with(new NoMarkup()).createGenerator(out)) {
            json.writePOJO(data(document));
        }
        out.write(
                "</script>\n<script>\n" + resource("timeline.js") + resource("page.js") + "</script></body></html>\n");
    }

    private static Map<String, Object> data(Document document) {
        Map<String, Object> data = new LinkedHashMap<>();
        data.put("title", document.title());
        data.put("notes", document.notes());
        List<Finding> findings = document.findings();
        if (findings != null) {
            data.put(
                    "findings",
                    findings.stream()
                            .map(f -> Map.of(
                                    "kind",
                                    f.kind().name(),
                                    "cause",
                                    f.cause(),
                                    "evidence",
                                    f.evidence(),
                                    "cure",
                                    f.cure(),
                                    "stake",
                                    Units.time(f.atStake())))
                            .toList());
        }
        data.put("accounts", document.accounts().stream().map(Html::account).toList());
        data.put(
                "tables",
                document.tables().stream()
                        .filter(table -> !table.rows().isEmpty())
                        .map(table -> table(table.trimmed()))
                        .toList());
        data.put(
                "charts",
                document.charts().stream()
                        .map(c -> Map.of(
                                "title",
                                c.title(),
                                "histogram",
                                c.isHistogram(),
                                "nanos",
                                c.nanos(),
                                "counts",
                                c.counts()))
                        .toList());
        Timeline timeline = document.timeline();
        if (timeline != null) {
            data.put("timeline", timeline(timeline));
        }
        return data;
    }

    private static Map<String, Object> account(ThreadAccount thread) {
        return Map.of(
                "name",
                thread.name(),
                "parts",
                Arrays.stream(Spent.values())
                        .map(on -> Map.of(
                                "key",
                                on.name(),
                                "label",
                                on.toString(),
                                "nanos",
                                thread.time(on).toNanos()))
                        .toList());
    }

    private static Map<String, Object> table(Table table) {
        List<Table.Column> columns = table.columns();
        return Map.of(
                "title", table.title(),
                "columns",
                        columns.stream()
                                .map(c -> Map.of("name", c.name(), "numeric", c.unit() != Table.Unit.TEXT))
                                .toList(),
                "values", table.rows(),
                "texts",
                        table.rows().stream()
                                .map(row -> IntStream.range(0, columns.size())
                                        .mapToObj(c -> columns.get(c).unit().format(row.get(c)))
                                        .toList())
                                .toList());
    }

    /** Each entry is five numbers, with names as indexes into one list, which keeps a long timeline small. */
    private static Map<String, Object> timeline(Timeline timeline) {
        Map<String, Integer> words = new LinkedHashMap<>();
        ToLongFunction<String> word = text -> words.computeIfAbsent(text, key -> words.size());
        LongStream.Builder entries = LongStream.builder();
        for (Timeline.HostCall call : timeline.host()) {
            String track = call.thread() + (call.activity().equals("region") ? " regions" : " thread");
            entries.add(word.applyAsLong(track))
                    .add(word.applyAsLong(call.name()))
                    .add(word.applyAsLong(call.activity()));
            entries.add(call.start()).add(call.end() - call.start());
        }
        for (Timeline.Run run : timeline.commands()) {
            entries.add(word.applyAsLong(run.queue() + " on " + run.device())).add(word.applyAsLong(run.name()));
            entries.add(word.applyAsLong(
                    run.first() ? "first launch" : run.kind().name().toLowerCase(Locale.ROOT)));
            entries.add(run.start()).add(run.end() - run.start());
        }
        return Map.of("words", words.keySet(), "entries", entries.build().toArray());
    }

    private static String resource(String name) throws IOException {
        try (InputStream in = requireNonNull(Html.class.getResourceAsStream(name), name)) {
            return new String(in.readAllBytes(), UTF_8);
        }
    }

    /** Keeps a name from ending the script element that it is in. */
    private static final class NoMarkup extends CharacterEscapes {
        private static final long serialVersionUID = 1;

        @Override
        public int[] getEscapeCodesForAscii() {
            int[] escapes = standardAsciiEscapesForJSON();
            escapes['<'] = ESCAPE_STANDARD;
            return escapes;
        }

        @Override
        public @Nullable SerializableString getEscapeSequence(int character) {
            return null;
        }
    }
}
