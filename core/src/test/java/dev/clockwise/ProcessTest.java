package dev.clockwise;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.clockwise.support.ForkedJvm;
import java.io.File;
import java.lang.reflect.Method;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What only a JVM of its own can show. */
class ProcessTest {
    /** Runs one kernel whose result depends on a float define. */
    public static final class Hello {
        public static void main(String[] arguments) {
            try (Context cl = Context.create()) {
                Buffer<float[]> out = cl.buffer(Type.FLOAT, 1);
                Source source = Source.of("kernel void k(global float* out) { *out = K + 0.25f; }")
                        .define("K", 0.5f);
                System.out.println("result "
                        + cl.queue()
                                .enqueue(cl.build(source).kernel("k").with(out).over(1))
                                .read(out)[0]);
            }
        }
    }

    @Test
    void thirtyTwoJvmsStartAtOnceOnOneEmptyCache(@TempDir Path temporary) throws Exception {
        ForkedJvm jvm = ForkedJvm.of(Hello.class)
                .options(
                        "-Xmx64m",
                        "-XX:TieredStopAtLevel=1",
                        "-Djava.io.tmpdir=" + temporary,
                        "-Dclockwise.cache=" + temporary);
        List<ForkedJvm.Running> all = new ArrayList<>();
        for (int i = 0; i < 32; i++) {
            all.add(jvm.start());
        }
        for (ForkedJvm.Running running : all) {
            assertThat(running.result().successfulOutput()).contains("result 0.75");
        }
        assertThat(temporary.resolve("programs").toFile().list()).hasSize(1);
        assertThat(temporary).isDirectoryNotContaining("glob:**JOCL*");
    }

    @Test
    void aLocaleWithDecimalCommasChangesNothing(@TempDir Path temporary) throws Exception {
        ForkedJvm jvm = ForkedJvm.of(Hello.class)
                .options("-Duser.language=de", "-Duser.country=DE", "-Dclockwise.cache=" + temporary)
                .environment("LC_ALL", "de_DE.UTF-8");
        assertThat(List.of(jvm.run(), jvm.run()))
                .allSatisfy(run -> assertThat(run.successfulOutput()).contains("result 0.75"));
    }

    static final class TwoLoaders {
        public static void main(String[] arguments) throws Exception {
            List<URL> path = new ArrayList<>();
            for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
                path.add(Path.of(entry).toUri().toURL());
            }
            List<Future<?>> runs = new ArrayList<>();
            ExecutorService threads = Executors.newCachedThreadPool();
            for (int i = 0; i < 2; i++) {
                ClassLoader loader = new URLClassLoader(path.toArray(URL[]::new), ClassLoader.getPlatformClassLoader());
                Method main =
                        loader.loadClass("dev.clockwise.ProcessTest$Hello").getMethod("main", String[].class);
                runs.add(threads.submit(() -> main.invoke(null, (Object) arguments)));
            }
            threads.shutdown();
            for (Future<?> run : runs) {
                run.get();
            }
        }
    }

    @Test
    void twoClassLoadersUseItAtOnce() throws Exception {
        assertThat(ForkedJvm.of(TwoLoaders.class).run().successfulOutput())
                .containsSubsequence("result 0.75", "result 0.75");
    }

    /** Leaves while the driver is preparing a kernel that it has never seen. */
    static final class LeavesWorkInFlight {
        public static void main(String[] arguments) {
            Context cl = Context.create();
            Kernel spin = cl.build(Source.of(DeviceTest.KERNELS)
                            .define("FRESH", System.nanoTime())
                            .uncached())
                    .kernel("spin");
            Launch launch = spin.with(100_000L, cl.buffer(Type.INT, 1)).over(1);
            cl.queue().enqueue(launch).flush();
            System.out.println("in flight");
            switch (arguments[0]) {
                case "exit" -> System.exit(0);
                case "signal" ->
                    Stream.generate(() -> launch).forEach(again -> cl.queue().submit(again));
                default -> cl.queue().enqueue(launch.after(cl.userEvent()));
            }
        }
    }

    @ParameterizedTest
    @CsvSource({"return,0", "exit,0", "signal,143"})
    void leavingWithWorkInFlightIsClean(String way, int exitCode) throws Exception {
        for (int trial = 0; trial < Integer.getInteger("trials", 2); trial++) {
            ForkedJvm.Running jvm = ForkedJvm.of(LeavesWorkInFlight.class).start(way);
            jvm.awaitOutput("in flight");
            if (way.equals("signal")) {
                jvm.process().destroy();
            }
            ForkedJvm.Result result = jvm.result();
            assertThat(result.exitCode()).as(result.output()).isEqualTo(exitCode);
        }
    }

    static final class ManyContexts {
        public static void main(String[] arguments) {
            IntStream.range(0, 4)
                    .mapToObj(t -> CompletableFuture.runAsync(
                            () -> IntStream.range(0, 8)
                                    .forEach(i -> Context.create().close()),
                            task -> new Thread(task).start()))
                    .toList()
                    .forEach(CompletableFuture::join);
            System.out.println("done");
        }
    }

    @Test
    void threadsMayMakeAndCloseContextsAtOnce() throws Exception {
        assertThat(ForkedJvm.of(ManyContexts.class).run().successfulOutput()).contains("done");
    }

    @Test
    void withoutNativeAccessTheErrorNamesTheOption() throws Exception {
        Process process = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "--illegal-native-access=deny",
                        "-cp",
                        System.getProperty("java.class.path"),
                        WithoutOpenCl.class.getName())
                .redirectErrorStream(true)
                .start();
        assertThat(new String(process.getInputStream().readAllBytes(), UTF_8))
                .contains(
                        "available: false",
                        "NoDeviceException: This JVM denies native access",
                        "--enable-native-access=ALL-UNNAMED")
                .doesNotContain("Exception in thread");
    }

    static final class WithoutOpenCl {
        public static void main(String[] arguments) {
            System.out.println("available: " + Context.isAvailable());
            System.out.println(catchThrowable(Context::create));
        }
    }

    @Test
    void withoutADriverOrALoaderTheErrorSaysWhatToInstall(@TempDir Path empty) throws Exception {
        ForkedJvm noDriver = ForkedJvm.of(WithoutOpenCl.class)
                .environment("OCL_ICD_VENDORS", empty.toString())
                .environment("OCL_ICD_FILENAMES", "");
        assertThat(noDriver.run().successfulOutput())
                .contains("available: false", "NoDeviceException: No OpenCL device", "pocl-opencl-icd");

        // Broken files that are found first stand in for a missing loader.
        Files.writeString(empty.resolve("libOpenCL.so.1"), "not a library");
        Files.writeString(empty.resolve("libOpenCL.so"), "not a library");
        assertThat(ForkedJvm.of(WithoutOpenCl.class)
                        .environment("LD_LIBRARY_PATH", empty.toString())
                        .run()
                        .successfulOutput())
                .contains("available: false", "NoDeviceException: OpenCL could not be loaded", "ocl-icd-libopencl1");
    }
}
