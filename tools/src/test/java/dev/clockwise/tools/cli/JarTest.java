package dev.clockwise.tools.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.clockwise.Context;
import dev.clockwise.Device;
import dev.clockwise.trace.DeviceType;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Runs a copy of the jar, away from the checkout, as a user would. */
@Timeout(120)
class JarTest {
    private static final String SPIN = "kernel void spin(volatile global int* p) { while (p[0] >= 0) p[1] = 1; }";

    @TempDir
    static Path home;

    @TempDir
    Path folder;

    @BeforeAll
    static void copyTheJar() throws IOException {
        Files.copy(Path.of("target/clockwise.jar"), home.resolve("a copy.jar"));
    }

    private Process start(String source, String... arguments) throws IOException {
        Files.writeString(folder.resolve("k.cl"), source);
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Dclockwise.device=" + System.getProperty("clockwise.device", ""),
                "-jar",
                home.resolve("a copy.jar").toString()));
        command.addAll(List.of(arguments));
        return new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectOutput(home.resolve("out").toFile())
                .redirectError(home.resolve("err").toFile())
                .start();
    }

    private Outcome outcomeOf(Process process) throws IOException, InterruptedException {
        try {
            return new Outcome(
                    process.waitFor(), Files.readString(home.resolve("out")), Files.readString(home.resolve("err")));
        } finally {
            process.destroyForcibly();
        }
    }

    /** A GPU cannot be relied on to fault, or to recover from a kernel that never ends. */
    private static void assumeCpu() {
        try (Context cl = Context.create()) {
            assumeTrue(cl.device().type() == DeviceType.CPU, "the device is not a CPU");
        }
    }

    private static void assumeEndlessLoops() {
        assumeCpu();
        try (Context cl = Context.create()) {
            assumeFalse(cl.device().name().contains("llvmpipe"), "llvmpipe ends every loop by itself");
        }
    }

    @Test
    void listsDevices() throws Exception {
        assertThat(outcomeOf(start("", "devices")).succeeded().out())
                .contains("0: " + Device.all().getFirst())
                .containsOnlyOnce("* ");
    }

    @Test
    void timesAKernel() throws Exception {
        String source = "kernel void one(global int* p) { p[get_global_id(0)] = 100; }";

        Outcome outcome = outcomeOf(start(source, "time", "k.cl", "-r64", "--budget=20ms", "-om.json"));

        assertThat(outcome.assumingClock().succeeded().out())
                .startsWith("one: ")
                .contains("±");
        assertThat(folder.toFile().list()).containsOnly("k.cl", "m.json");
    }

    @Test
    void reportsACrashAndLeavesNothing() throws Exception {
        assumeCpu();
        String source = "kernel void wild(global int* p) { *(volatile global int*) (ulong) p[0] = 1; }";

        outcomeOf(start(source, "time", "k.cl", "-r1", "-ap=8")).failedWith(ExitStatus.CRASHED, "crashed");

        assertThat(folder.toFile().list()).containsOnly("k.cl");
    }

    @Test
    void stopsAtTheTimeout() throws Exception {
        assumeEndlessLoops();
        Process parent = start(SPIN, "time", "k.cl", "-r2", "--timeout=2s");
        ProcessHandle child = childOf(parent);

        outcomeOf(parent).failedWith(ExitStatus.TIMED_OUT, "Stopped after 2", "--timeout");

        assertThat(child.isAlive()).isFalse();
    }

    @Test
    void theChildDiesWithAKilledParent() throws Exception {
        assumeEndlessLoops();
        Process parent = start(SPIN, "time", "k.cl", "-r2");
        ProcessHandle child = childOf(parent);
        try {
            while (parent.isAlive() && !Files.readString(home.resolve("err")).contains("elements")) {
                Thread.sleep(20);
            }
            assertThat(child.isAlive()).isTrue();
            parent.destroyForcibly();

            // An orphan that nobody reaps, as in a container, counts as alive but has no command any more.
            for (int i = 0; i < 500 && child.info().command().isPresent(); i++) {
                Thread.sleep(20);
            }
            assertThat(child.info().command()).isEmpty();
        } finally {
            parent.destroyForcibly();
            child.destroyForcibly();
        }
    }

    private static ProcessHandle childOf(Process parent) throws InterruptedException {
        while (parent.isAlive() && parent.children().findAny().isEmpty()) {
            Thread.sleep(10);
        }
        return parent.children().findAny().orElseThrow();
    }
}
