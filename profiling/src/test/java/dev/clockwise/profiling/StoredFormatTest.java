package dev.clockwise.profiling;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.clockwise.profiling.benchmark.Comparison;
import dev.clockwise.profiling.benchmark.Measurement;
import dev.clockwise.profiling.benchmark.Ranking;
import dev.clockwise.profiling.benchmark.Tuning;
import dev.clockwise.profiling.model.Exportable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The files in {@code stored/} were written in format version 1, and every later release must open them whole. */
class StoredFormatTest {
    @ParameterizedTest
    @ValueSource(strings = {"report", "measurement", "comparison", "ranking", "tuning"})
    void versionOneOpensWhole(String kind, @TempDir Path folder) throws IOException {
        Path file = folder.resolve("stored.json");
        try (InputStream stored = getClass().getResourceAsStream("/stored/" + kind + "-1.json")) {
            Files.copy(stored, file);
        }
        Exportable read =
                switch (kind) {
                    case "report" -> Report.read(file);
                    case "measurement" -> Measurement.read(file);
                    case "comparison" -> Comparison.read(file);
                    case "ranking" -> Ranking.read(file);
                    default -> Tuning.read(file);
                };
        read.write(folder.resolve("again.json"));
        ObjectMapper json = new ObjectMapper();
        assertThat(json.readTree(folder.resolve("again.json").toFile())).isEqualTo(json.readTree(file.toFile()));
        assertThat(read.toString()).containsPattern("\\d [nµm]?s");
    }
}
