package dev.clockwise.profiling.internal.export;

import dev.clockwise.profiling.model.Exportable;
import dev.clockwise.profiling.model.Profile;
import java.io.IOException;
import java.io.Writer;
import java.util.function.Supplier;
import tools.jackson.core.JacksonException;

/** Chooses the exporter for a format. */
public final class Exporters {
    private Exporters() {}

    /** Writes {@code data} itself as JSON under the name {@code kind}, and its document in any other format. */
    public static void write(
            Writer out, Exportable.Format format, String kind, Record data, Supplier<Document> document)
            throws IOException {
        try {
            switch (format) {
                case JSON -> Json.write(out, kind, data);
                case TEXT -> out.write(Text.of(document.get()));
                case CSV -> Csv.write(out, document.get().tables().get(0));
                case HTML -> Html.write(out, document.get());
                case CHROME_TRACE -> {
                    if (!(data instanceof Profile profile)) {
                        throw new IllegalArgumentException(
                                "A " + kind + " has no timeline; attach a Profiler for a trace");
                    }
                    ChromeTrace.write(out, profile.timeline());
                }
            }
        } catch (JacksonException e) {
            if (e.getCause() instanceof IOException cause) {
                throw cause;
            }
            throw e;
        }
        out.flush();
    }
}
