package dev.clockwise;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.clockwise.error.NoDeviceException;
import dev.clockwise.internal.util.Daemons;
import dev.clockwise.support.ForkedJvm;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.Map;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A failed start names its true cause, and a start leaves nothing behind. */
class StartupTest {
    private static final String COPY = "libJOCL_2_0_6-linux-x86_64-0a1b2c3d-0000-4000-8000-0123456789a";

    static final class Opens {
        public static void main(String[] arguments) throws InterruptedException {
            try {
                Context.create().close();
            } catch (NoDeviceException e) {
                System.out.println(e);
            }
            for (Thread thread : Thread.getAllStackTraces().keySet()) {
                if (thread.getName().equals("clockwise-clean-up")) {
                    thread.join();
                }
            }
            Runtime.getRuntime().halt(0);
        }
    }

    @Test
    void aTemporaryFolderThatCannotHoldJoclIsNamed(@TempDir Path temporary) throws Exception {
        Path file = Files.createFile(temporary.resolve("no folder"));
        assertThat(ForkedJvm.of(Opens.class)
                        .options("-Djava.io.tmpdir=" + file)
                        .run()
                        .successfulOutput())
                .contains("could not be unpacked into " + file, "noexec", "-Djava.io.tmpdir")
                .doesNotContain("apt-get", "\tat ");
    }

    @Test
    void poclWithoutAWritableCacheIsNotCalledMissing(@TempDir Path temporary) throws Exception {
        assumeTrue(
                Device.all().stream()
                        .allMatch(device -> device.info().platform().startsWith("Portable")),
                "this driver needs no cache");
        String home = Files.createFile(temporary.resolve("home")).toString();
        ForkedJvm jvm = ForkedJvm.of(Opens.class)
                .environment("HOME", home)
                .environment("XDG_CACHE_HOME", home)
                .environment("POCL_CACHE_DIR", home + "/pocl");
        assertThat(jvm.run().successfulOutput())
                .contains("NoDeviceException", "Portable Computing Language", "POCL_CACHE_DIR")
                .doesNotContain("apt-get");
    }

    @Test
    void aJvmThatDiesLeavesNoCopyOfJoclAndSweepsThoseOfOthers(@TempDir Path temporary) throws Exception {
        FileTime old = FileTime.fromMillis(System.currentTimeMillis() - 3_600_000);
        Files.setLastModifiedTime(Files.createFile(temporary.resolve(COPY + "1.so")), old);
        Files.setLastModifiedTime(Files.createFile(temporary.resolve("libJOCL_2_0_6-linux-x86_64.so")), old);
        Files.createFile(temporary.resolve(COPY + "2.so"));
        ForkedJvm.of(Opens.class).options("-Djava.io.tmpdir=" + temporary).run().successfulOutput();
        assertThat(temporary.toFile().list())
                .filteredOn(name -> name.contains("JOCL"))
                .containsExactlyInAnyOrder("libJOCL_2_0_6-linux-x86_64.so", COPY + "2.so");
    }

    @Test
    void theSourceLauncherPrintsTheRealFailure(@TempDir Path temporary) throws Exception {
        assumeTrue(ToolProvider.getSystemJavaCompiler() != null, "this runtime has no Java compiler");
        Path program =
                Files.writeString(temporary.resolve("Prog.java"), "void main() { dev.clockwise.Context.create(); }");
        ProcessBuilder launcher = new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-cp",
                System.getProperty("java.class.path"),
                program.toString());
        launcher.environment().putAll(Map.of("OCL_ICD_VENDORS", temporary.toString(), "OCL_ICD_FILENAMES", ""));
        assertThat(new String(
                        launcher.redirectErrorStream(true)
                                .start()
                                .getInputStream()
                                .readAllBytes(),
                        UTF_8))
                .contains("NoDeviceException: No OpenCL device was found", "at Prog.main")
                .doesNotContain("IllegalArgumentException");
    }

    @Test
    void aFailureOnAnotherThreadShowsItsCaller() {
        assertThatIllegalStateException()
                .isThrownBy(() -> Daemons.call("test", () -> {
                    throw new IllegalStateException("there");
                }))
                .withStackTraceContaining("StartupTest.aFailureOnAnotherThreadShowsItsCaller(");
    }
}
