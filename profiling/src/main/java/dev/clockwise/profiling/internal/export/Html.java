package dev.clockwise.profiling.internal.export;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.Writer;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.SerializableString;
import tools.jackson.core.io.CharacterEscapes;

/** Writes one page: the document as JSON, and a script that shows it without ever parsing a name as markup. */
final class Html {
    private static final List<String> STYLES = List.of("page.css", "table.css", "charts.css", "timeline.css");
    /** They become one script, which the last one starts. */
    private static final List<String> SCRIPTS = List.of(
            "elements.js",
            "numbers.js",
            "selection.js",
            "findings.js",
            "accounts.js",
            "charts.js",
            "table-rows.js",
            "table.js",
            "timeline-lanes.js",
            "timeline-window.js",
            "timeline-paint.js",
            "timeline-input.js",
            "timeline.js",
            "page.js");

    private Html() {}

    static void write(Writer out, Document document) throws IOException {
        out.write("""
                <!DOCTYPE html>
                <html lang="en"><head><meta charset="utf-8">
                <meta http-equiv="Content-Security-Policy" \
                content="default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'">
                <meta name="viewport" content="width=device-width, initial-scale=1"><title>Clockwise</title>
                <style>
                """);
        copy(STYLES, out);
        out.write("""
                </style></head>
                <body><main></main><noscript>This page needs JavaScript.</noscript>
                <script type="application/json" id="data">""");
        try (JsonGenerator json = Json.MAPPER.writer().with(new NoMarkup()).createGenerator(out)) {
            json.writePOJO(PageData.of(document));
        }
        out.write("</script>\n<script>\n\"use strict\";\n");
        copy(SCRIPTS, out);
        out.write("</script></body></html>\n");
    }

    private static void copy(List<String> resources, Writer out) throws IOException {
        for (String name : resources) {
            try (InputStream in = requireNonNull(Html.class.getResourceAsStream(name), name)) {
                out.write(new String(in.readAllBytes(), UTF_8));
            }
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
