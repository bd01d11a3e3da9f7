package dev.clockwise.tools.agent;

import static dev.clockwise.tools.agent.Watched.lineOf;
import static dev.clockwise.tools.agent.Watched.plain;
import static dev.clockwise.tools.agent.Watched.results;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assumptions.assumeThat;
import static org.assertj.core.api.Assumptions.assumeThatCode;

import dev.clockwise.profiling.model.CommandStats;
import dev.clockwise.support.ForkedJvm;
import dev.clockwise.trace.CommandKind;
import java.io.File;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import programs.OnAparapi;
import programs.OnBoth;
import programs.OnClblast;
import programs.OnJocl;
import programs.OnJogamp;
import programs.OnLwjgl;

@EnabledOnOs(OS.LINUX)
@Timeout(180)
class BindingsTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(classes = {OnJocl.class, OnLwjgl.class, OnJogamp.class})
    void countsAreExactAndResultsUnchanged(Class<?> program) throws Exception {
        addsThreeTenTimes(program, Watched.run(folder, plain(program)));
    }

    @Test
    void anOldJoclIsLeftAlone() throws Exception {
        addsThreeTenTimes(
                OnJocl.class,
                Watched.run(
                        folder,
                        plain(OnJocl.class)
                                .classPath("target/test-classes" + File.pathSeparator
                                        + "target/dependency/old-jocl.jar")));
    }

    @Test
    void aparapiIsWatchedWhileItPinsItsArrays() throws Exception {
        Watched run = Watched.run(folder, plain(OnAparapi.class).options("-XX:+UseSerialGC"));
        assumeThat(run.output()).as("Aparapi takes this driver").contains("on OpenCL");
        addsThreeTenTimes(OnAparapi.class, run);
    }

    @Test
    void aNativeLibraryIsWatchedAndMayReleaseAtExit() throws Exception {
        assumeThatCode(OnClblast::library).as("CLBlast is installed").doesNotThrowAnyException();
        addsThreeTenTimes(OnClblast.class, Watched.run(folder, plain(OnClblast.class)));
    }

    @Test
    void clockwiseAndRawCallsAreEachCountedOnce() throws Exception {
        Watched run = Watched.run(folder, ForkedJvm.of(OnBoth.class));
        assertThat(results(run.output())).containsExactly("> 30");
        assertThat(run.report().command("add").count()).isEqualTo(10);
        assertThat(run.report().commands()).extracting(CommandStats::site).contains(lineOf(OnBoth.class, "launches"));
    }

    private static void addsThreeTenTimes(Class<?> program, Watched run) throws Exception {
        assertThat(results(run.output())).containsExactly("> 30");
        List<CommandStats> launches = run.report().commands().stream()
                .filter(row -> row.kind() == CommandKind.KERNEL)
                .toList();
        assertThat(launches).hasSize(1);
        assertThat(launches.getFirst().count()).isEqualTo(10);
        assertThat(launches.getFirst().site()).isEqualTo(lineOf(program, "launches"));
        assertThat(run.report().pending()).isZero();
    }
}
