package dev.clockwise.samples;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import dev.clockwise.profiling.model.Finding;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each sample checks its own result, and throws if that is wrong. */
class SamplesTest {
    private final StringWriter output = new StringWriter();

    private int run(String... arguments) {
        PrintWriter out = new PrintWriter(output, true);
        return Samples.launcher().setOut(out).setErr(out).execute(arguments);
    }

    @ParameterizedTest
    @CsvSource({
        "vector-add, sums match Java's",
        "event-leak, matches the convolution in Java",
        "first-launch, Both results match",
        "launch-overhead, to a batch",
        "multi-device, Every slice matches",
        "blocking-read, recovers the shift",
        "unstable-timing, between JVMs",
        "tune, The winner's product matches",
        "explain, Both kernels match Java's",
        "pipeline, every frame matches",
        "cluster, results match Java's"
    })
    void runsAndWritesItsPage(String sample, String conclusion, @TempDir Path folder) throws IOException {
        Path page = folder.resolve("report.html");
        int status = run(sample, "--small", "--report", page.toString());
        assumeFalse(output.toString().contains("has no clock"), "the driver has no timestamps");

        assertThat(status).as("%s", output).isZero();
        assertThat(output.toString()).contains(conclusion);
        assertThat(page).content(UTF_8).contains("\"tables\":[{");
        if (List.of("blocking-read", "multi-device").contains(sample)) {
            for (Finding.Kind kind : Finding.Kind.values()) {
                assertThat(Files.readString(page).contains("\"kind\":\"" + kind + "\""))
                        .as("%s on the page of %s", kind, output)
                        .isEqualTo(output.toString().contains(kind + ": "));
            }
        }
    }

    @Test
    void withNoNameItProfilesAnExampleAndListsTheRest() {
        assertThat(run()).isZero();
        assertThat(output.toString())
                .contains("Clockwise report", "event-leak", "devices")
                .doesNotContain("measure-once");
    }

    @Test
    void listsTheDevices() {
        assertThat(run("devices")).isZero();
        assertThat(output.toString()).containsPattern("\\* \\d+: ");
    }

    @Test
    void refusesAReportNameBeforeItRuns() {
        assertThat(run("vector-add", "--report", "report.pdf")).isEqualTo(2);
        assertThat(output.toString()).contains("Cannot tell a format").doesNotContain("sums match");
    }
}
