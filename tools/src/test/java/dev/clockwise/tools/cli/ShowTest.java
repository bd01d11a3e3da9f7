package dev.clockwise.tools.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import dev.clockwise.Buffer;
import dev.clockwise.Context;
import dev.clockwise.Launch;
import dev.clockwise.Source;
import dev.clockwise.Type;
import dev.clockwise.profiling.Profiler;
import dev.clockwise.profiling.benchmark.Benchmark;
import dev.clockwise.profiling.benchmark.Tuner;
import dev.clockwise.profiling.model.Exportable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ShowTest {
    private static final String SOURCE = "kernel void one(global int* p) { p[get_global_id(0)] = 1; }";

    @TempDir
    Path folder;

    private void assertShows(Exportable result) throws IOException {
        Path saved = folder.resolve("saved.json");
        result.write(saved);
        assertThat(Outcome.of("show", saved.toString()).succeeded().out()).isEqualToIgnoringNewLines(result.toString());

        Outcome.of("show", saved.toString(), "-o", folder.resolve("page.html").toString())
                .succeeded();
        assertThat(folder.resolve("page.html")).content(UTF_8).startsWithIgnoringCase("<!doctype html");
    }

    @Test
    void showsAReport() throws IOException {
        try (Context cl = Context.create();
                Profiler profiler = Profiler.attach(cl)) {
            cl.queue().read(cl.buffer(Type.INT, 64));
            assertShows(profiler.report());
        }
        Path trace = folder.resolve("run.trace.json");
        Outcome.of("show", folder.resolve("saved.json").toString(), "-o", trace.toString())
                .succeeded();
        Outcome.of("show", trace.toString()).failedWith(ExitStatus.ERROR, "a .trace.json does not");
    }

    @Test
    void showsTheResultsOfBenchmarks() throws IOException {
        try (Context cl = Context.create()) {
            Benchmark benchmark = Benchmark.on(cl.queue()).budget(Duration.ofMillis(10));
            Buffer<int[]> out = cl.buffer(Type.INT, 64);
            Launch launch = cl.build(Source.of(SOURCE)).kernel("one").with(out).over(64);
            try {
                assertShows(benchmark.measure(launch));
            } catch (IllegalStateException e) {
                assumeFalse(e.toString().contains("has no clock"), "the driver has no timestamps");
                throw e;
            }
            assertShows(benchmark.compare(launch, launch));
            assertShows(benchmark.rank(launch, launch));
            assertShows(Tuner.of(benchmark, Source.of(SOURCE), "one")
                    .parameter("range", 64)
                    .tune((kernel, configuration) -> kernel.with(out).over(configuration.get("range"))));
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ''                                              | is damaged or not JSON
            <html>                                          | is damaged or not JSON
            null                                            | is not a result
            {"a": 1}                                        | is not a result
            {"format": "clockwise-ranking", "version": 99}  | Upgrade Clockwise
            {"format": "clockwise-report", "version": 1}    | it has no data
            """)
    void saysWhyAFileCannotBeRead(String contents, String message) throws IOException {
        Path file = Files.writeString(folder.resolve("odd.json"), contents);

        Outcome.of("show", file.toString()).failedWith(ExitStatus.ERROR, file.toString(), message);
    }

    @Test
    void refusesWhatIsNoFile() {
        Outcome.of("show", folder.toString()).failedWith(ExitStatus.ERROR, "is a folder");
        Outcome.of("show", "none.json").failedWith(ExitStatus.ERROR, "There is no file none.json");
    }
}
