package dev.clockwise.profiling;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import dev.clockwise.profiling.benchmark.Comparison;
import dev.clockwise.profiling.benchmark.Measurement;
import dev.clockwise.profiling.benchmark.Ranking;
import dev.clockwise.profiling.benchmark.Tuning;
import dev.clockwise.profiling.model.Exportable;
import java.io.IOException;
import java.io.InputStream;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** The files in {@code stored/} were written in format version 1, and every later release must open them whole. */
class StoredFormatTest {
    @ParameterizedTest
    @ValueSource(strings = {"report", "measurement", "comparison", "ranking", "tuning"})
    void versionOneOpensWhole(String kind, @TempDir Path folder) throws IOException {
        Path file = folder.resolve("stored.json");
        try (InputStream stored = getClass().getResourceAsStream("/stored/" + kind + "-1.json")) {
            Files.copy(stored, file);
        }
        Exportable read = switch (kind) {
            case "report" -> Report.read(file);
            case "measurement" -> Measurement.read(file);
            case "comparison" -> Comparison.read(file);
            case "ranking" -> Ranking.read(file);
            default -> Tuning.read(file);
        };
        read.write(folder.resolve("again.json"));
        JsonMapper json = new JsonMapper();
        assertHolds(
                json.readTree(folder.resolve("again.json")).get("data"),
                json.readTree(file).get("data"),
                "data");
        assertThat(read.toString()).containsPattern("\\d [nµm]?s");
    }

    private static void assertHolds(JsonNode now, JsonNode stored, String path) {
        if (stored.isObject()) {
            stored.properties()
                    .forEach(field ->
                            assertHolds(now.path(field.getKey()), field.getValue(), path + "." + field.getKey()));
        } else if (stored.isArray()) {
            assertThat(now.size()).as(path).isEqualTo(stored.size());
            for (int i = 0; i < stored.size(); i++) {
                assertHolds(now.get(i), stored.get(i), path + "[" + i + "]");
            }
        } else {
            assertThat(now.toString()).as(path).isEqualTo(stored.toString());
        }
    }

    @ParameterizedTest
    @EnumSource(Exportable.Format.class)
    void aWriterThatFailsGivesItsOwnException(Exportable.Format format) throws Exception {
        Report report = Report.read(
                Path.of(getClass().getResource("/stored/report-1.json").toURI()));
        Writer closed = Writer.nullWriter();
        closed.close();
        assertThatIOException().isThrownBy(() -> report.write(closed, format)).withMessage("Stream closed");
    }
}
