package dev.clockwise.tools.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.clockwise.Buffer;
import dev.clockwise.Context;
import dev.clockwise.Type;
import dev.clockwise.profiling.Profiler;
import dev.clockwise.profiling.Report;
import dev.clockwise.profiling.diff.Change;
import dev.clockwise.profiling.diff.ReportDiff;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import picocli.CommandLine;

class DiffCommandTest {
    private static final String BEFORE = "before/0.json";
    private static final String AFTER = "after/0.json";

    @TempDir
    static Path folder;

    private final StringWriter printed = new StringWriter();

    @BeforeAll
    static void profile() throws IOException {
        try (Context cl = Context.create()) {
            Buffer<int[]> values = cl.buffer(Type.INT, 16);
            for (String side : new String[] {"before", "after"}) {
                for (int i = 0; i < 3; i++) {
                    try (Profiler profiler = Profiler.attach(cl)) {
                        cl.queue().enqueue(values.fill(i).named("only " + side)).finish();
                        profiler.report().write(folder.resolve(side + "/" + i + ".json"));
                    }
                }
            }
        }
        Report.read(folder.resolve(BEFORE)).write(folder.resolve("before/0.trace.json"));
    }

    private int diff(String... words) {
        return new CommandLine(new DiffCommand())
                .setOut(new PrintWriter(printed, true))
                .setExecutionExceptionHandler((thrown, _, _) -> {
                    printed.write(String.valueOf(thrown.getMessage()));
                    return 2;
                })
                .execute(Arrays.stream(words)
                        .map(word -> word.startsWith("-")
                                ? word
                                : folder.resolve(word).toString())
                        .toArray(String[]::new));
    }

    private String refusalOf(String... words) {
        printed.getBuffer().setLength(0);
        assertThat(diff(words)).isEqualTo(2);
        return printed.toString();
    }

    @Test
    void printsTheDiffOfTwoReports() {
        assertThat(diff(BEFORE, AFTER)).isZero();
        assertThat(printed.toString())
                .containsPattern("only after +fill +ADDED")
                .containsPattern("only before +fill +REMOVED")
                .contains("1 before, 1 after");
    }

    @Test
    void aFolderHoldsAReportForEachProcess() {
        assertThat(diff("before", "after")).isZero();
        assertThat(printed.toString()).contains("3 before, 3 after", "Noise is measured");
    }

    @Test
    void theEndingChoosesTheFormat() throws IOException {
        for (String name : new String[] {"d.json", "d.html", "d.csv"}) {
            assertThat(diff(BEFORE, AFTER, "-o", name)).isZero();
        }
        assertThat(ReportDiff.read(folder.resolve("d.json"))
                        .command("only after")
                        .verdict())
                .isEqualTo(Change.Verdict.ADDED);
        assertThat(folder.resolve("d.html")).content(UTF_8).startsWith("<!DOCTYPE html>");
        assertThat(folder.resolve("d.csv")).content(UTF_8).startsWith("command,kind,verdict,");
    }

    @Test
    void badInputIsNamed() throws IOException {
        Files.createDirectory(folder.resolve("empty"));
        Files.writeString(folder.resolve("cut.json"), "{\"format\":");
        assertThat(refusalOf("missing.json", AFTER)).contains("no file or folder", "missing.json");
        assertThat(refusalOf(BEFORE, "empty")).contains("empty has no report");
        assertThat(refusalOf(BEFORE, "cut.json")).contains("cut.json is damaged");
        assertThat(refusalOf("before/0.trace.json", AFTER)).contains("is not a Clockwise report");
        assertThat(refusalOf(BEFORE, AFTER, "-o", "d.pdf")).contains("Cannot tell a format");
        assertThat(refusalOf(BEFORE, AFTER, "-o", "d.trace.json")).contains("no timeline");
        assertThat(refusalOf("before", "after", "-o", AFTER)).contains("one of the files to compare");
    }
}
