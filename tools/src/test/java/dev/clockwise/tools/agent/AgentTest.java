package dev.clockwise.tools.agent;

import static dev.clockwise.tools.agent.Watched.agent;
import static dev.clockwise.tools.agent.Watched.lineOf;
import static dev.clockwise.tools.agent.Watched.plain;
import static dev.clockwise.tools.agent.Watched.results;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assumptions.assumeThat;

import dev.clockwise.profiling.Report;
import dev.clockwise.profiling.model.Audit;
import dev.clockwise.profiling.model.CommandStats;
import dev.clockwise.profiling.model.Finding.Kind;
import dev.clockwise.profiling.model.ResourceUse;
import dev.clockwise.profiling.model.ThreadAccount;
import dev.clockwise.support.ForkedJvm;
import dev.clockwise.trace.ResourceKind;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import programs.Endless;
import programs.Innocent;
import programs.Inquisitive;
import programs.OnJocl;
import programs.OnLwjgl;
import programs.Pinning;
import programs.Posters;

@EnabledOnOs(OS.LINUX)
@Timeout(180)
class AgentTest {
    @TempDir
    Path folder;

    @Test
    void theProgramSeesNoDifference() throws Exception {
        List<String> unwatched = results(plain(Inquisitive.class).run().successfulOutput());
        Watched run = Watched.run(folder, plain(Inquisitive.class));

        assertThat(results(run.output()))
                .isEqualTo(unwatched)
                .contains("> result: [11, 12, 13, 14]", "> org/slf4j/Logger: null");
        Audit audit = run.report().profile().audit();
        assertThat(audit.failures())
                .contains(new Audit.Entry(
                        "clSetKernelArg failed with CL_INVALID_ARG_SIZE (-51)",
                        lineOf(Inquisitive.class, "unchecked"),
                        1));
        assertThat(audit.unreleased())
                .extracting(Audit.Entry::what)
                .contains("buffer", "kernel", "queue")
                .doesNotContain("event", "program");
        assertThat(run.finding(Kind.FAILED_CALL).site()).isNotEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"Serial", "Parallel", "G1", "Z"})
    void pinnedArraysDeadlockNoCollector(String collector) throws Exception {
        Watched run = Watched.run(folder, plain(Pinning.class).options("-Xmx64m", "-XX:+Use" + collector + "GC"));

        assertThat(results(run.output())).hasSize(Pinning.THREADS).containsOnly("> " + 2 * Pinning.ROUNDS);
        assertThat(run.report().command("add").count()).isEqualTo(Pinning.THREADS * Pinning.ROUNDS);
    }

    @Test
    void hooksDoNotAllocateEvenWhenInterpreted() throws Exception {
        String[] options = {"-XX:TieredStopAtLevel=1", "-XX:Tier3InvocationThreshold=1000"};
        long unwatched =
                allocated(plain(OnLwjgl.class).options(options).run("2000").successfulOutput());
        long watched = allocated(Watched.run(folder, plain(OnLwjgl.class).options(options), "2000")
                .output());

        assertThat(watched).isEqualTo(unwatched);
    }

    @Test
    void samplingCountsAllAndTimesFew() throws Exception {
        Path file = folder.resolve("report.json");
        plain(Posters.class)
                .options(agent(file + ",sampled"))
                .run("launch-overhead")
                .successfulOutput();
        Report report = Report.read(file);

        assertThat(report.command("add").count()).isEqualTo(50_000);
        assertThat(report.pending()).isZero();
        assumeThat(report.command("add").totalNanos())
                .as("the driver has a clock")
                .isPositive();
        assertThat(report.command("add").steady().count()).isBetween(100L, 25_000L);
    }

    @Test
    void aSecondAgentStepsAside() throws Exception {
        Watched run = Watched.run(folder, plain(OnJocl.class).options(agent(folder.resolve("report.json"))));

        assertThat(run.output()).contains("given twice");
        assertThat(run.report().command("add").count()).isEqualTo(10);
    }

    @Test
    void pitchesQueuedReadsAndOtherLibrariesThreadsMisleadNothing() throws Exception {
        Watched run = Watched.run(folder, plain(Innocent.class));

        assertThat(results(run.output())).containsExactly("> 20");
        assertThat(run.report().profile().repeatedUploads()).isEmpty();
        assertThat(run.report().threads()).extracting(ThreadAccount::name).containsExactly("main");
        assertThat(run.report().profile().resources())
                .filteredOn(use -> use.kind() == ResourceKind.IMAGE)
                .extracting(ResourceUse::peakBytes)
                .containsExactly(256L * 256 * 4);
    }

    private static long allocated(String output) {
        return Long.parseLong(output.replaceFirst("(?s).*allocated (\\d+).*", "$1"));
    }

    @Test
    void anEndlessProgramIsReportedAtIntervalsAndOnSigterm() throws Exception {
        Path jar = Files.copy(
                Watched.JAR, Files.createDirectory(folder.resolve("my tools")).resolve("clockwise.jar"));
        Path file = folder.resolve("a,b.json");
        ForkedJvm.Running running = plain(Endless.class)
                .options("-javaagent:" + jar + "=" + file + ",every=1")
                .start();
        long early = 0;
        try {
            running.awaitOutput("7 / 0");
            while (early == 0) {
                Thread.sleep(100);
                early = Files.exists(file)
                        ? Report.read(file).commands().stream()
                                .mapToLong(CommandStats::count)
                                .sum()
                        : 0;
            }
        } finally {
            running.process().destroy();
        }

        assertThat(running.result().output()).contains("7 / 0 throws", "Clockwise: wrote " + file);
        assertThat(Report.read(file).command("add").count()).isGreaterThanOrEqualTo(early);
    }

    @ParameterizedTest
    @ValueSource(strings = {"report.pdf", "report.html,every=soon", "pom.xml/report.html"})
    void aBadOptionIsNamedAndTheProgramRunsOn(String options) throws Exception {
        assertThat(plain(OnJocl.class).options(agent(options)).run().successfulOutput())
                .contains("> 30")
                .containsPattern("Clockwise: the program runs without a profile.*(pdf|soon|pom.xml)");
    }
}
