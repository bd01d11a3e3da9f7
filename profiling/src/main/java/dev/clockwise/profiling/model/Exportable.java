package dev.clockwise.profiling.model;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Locale;
import java.util.UUID;

/** A report or a benchmark's result. Its {@code toString} is the text form. */
public interface Exportable {
    /** The forms in which it can be written, all in UTF-8. */
    enum Format {
        TEXT,
        /** Versioned, and the only form that reads back. */
        JSON,
        /** The main table, with times in nanoseconds. */
        CSV,
        /** One page that needs no other file. */
        HTML,
        /** The timeline for Perfetto or {@code chrome://tracing}; reports only. */
        CHROME_TRACE;

        /** Returns the format for a name that ends in .txt, .json, .csv, .html or .trace.json. */
        public static Format of(Path file) {
            String name = String.valueOf(file.getFileName()).toLowerCase(Locale.ROOT);
            return switch (name.endsWith(".trace.json") ? "trace" : name.substring(name.lastIndexOf('.') + 1)) {
                case "txt" -> TEXT;
                case "json" -> JSON;
                case "csv" -> CSV;
                case "html", "htm" -> HTML;
                case "trace" -> CHROME_TRACE;
                default ->
                    throw new IllegalArgumentException("Cannot tell a format from the name " + file
                            + "; end it in .html, .json, .trace.json, .csv or .txt");
            };
        }
    }

    /** Writes it to a writer, which is left open. */
    void write(Writer out, Format format) throws IOException;

    /** Writes it in the format that the file's name implies. An existing file is replaced only once the new one is whole. */
    default void write(Path file) throws IOException {
        Format format = Format.of(file);
        Path target = Files.exists(file) ? file.toRealPath() : file.toAbsolutePath();
        Path partial =
                Files.createDirectories(requireNonNull(target.getParent())).resolve(".clockwise-" + UUID.randomUUID());
        try {
            // Unlike Files.newBufferedWriter, this does not fail on a label that holds half of a surrogate pair.
            try (Writer out = new BufferedWriter(new OutputStreamWriter(Files.newOutputStream(partial), UTF_8))) {
                write(out, format);
            }
            Files.move(partial, target, StandardCopyOption.ATOMIC_MOVE);
        } finally {
            Files.deleteIfExists(partial);
        }
    }
}
