package dev.clockwise.tools.agent;

import static dev.clockwise.tools.agent.Watched.lineOf;
import static dev.clockwise.tools.agent.Watched.plain;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assumptions.assumeThat;

import dev.clockwise.profiling.model.Audit;
import dev.clockwise.profiling.model.Finding;
import dev.clockwise.profiling.model.Finding.Kind;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import programs.Posters;

@EnabledOnOs(OS.LINUX)
@Timeout(180)
class PostersTest {
    @TempDir
    Path folder;

    private Watched watch(String poster) throws Exception {
        Watched run = Watched.run(
                folder,
                plain(Posters.class)
                        .environment("POCL_CACHE_DIR", folder.resolve("cache").toString()),
                poster);
        assumeThat(run.report().commands()).as("the driver has a clock").allMatch(row -> row.totalNanos() > 0);
        return run;
    }

    @Test
    void leakedEventsAreTracedToTheirLine() throws Exception {
        Watched run = watch("event-leak");
        Finding leak = run.finding(Kind.RESOURCE_GROWTH);
        String line = lineOf(Posters.class, "leaks");

        assertThat(leak.site()).isEqualTo(line);
        assertThat(leak.cure()).contains("clReleaseEvent");
        assertThat(run.report().profile().audit().unreleased()).contains(new Audit.Entry("event", line, 500));
    }

    @Test
    void firstLaunchesAreToldApart() throws Exception {
        Watched run = watch("first-launch");
        assertThat(run.report().command("add").first().count()).isEqualTo(32);
        assumeThat(run.report().toString())
                .as("PoCL compiles for each size of group")
                .contains("Portable Computing Language");
        assertThat(run.finding(Kind.FIRST_LAUNCH).commands()).containsExactly("add");
    }

    @Test
    void aWaitAfterEachLaunchIsNamed() throws Exception {
        assertThat(watch("launch-overhead").finding(Kind.SYNC_EVERY_LAUNCH).site())
                .isEqualTo(lineOf(Posters.class, "waits each time"));
    }

    @Test
    void devicesThatTakeTurnsAreNamed() throws Exception {
        Watched run = watch("multi-device");
        assumeThat(run.output()).doesNotContain("one device");
        assertThat(run.finding(Kind.NO_OVERLAP).cure()).contains("clFlush");
    }

    @Test
    void aReadThatWaitedForOneWorkItemIsNamed() throws Exception {
        Watched run = watch("blocking-read");
        assertThat(run.finding(Kind.WAIT_IN_TRANSFER).commands()).containsExactly("spin");
        assertThat(run.finding(Kind.LOW_PARALLELISM).commands()).containsExactly("spin");
    }

    @Test
    void dataThatComesBackUnchangedIsNamed() throws Exception {
        assertThat(watch("unstable-timing").finding(Kind.HOST_ROUND_TRIP).cure())
                .contains("cl_mem");
    }
}
