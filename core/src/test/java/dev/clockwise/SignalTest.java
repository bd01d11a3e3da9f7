package dev.clockwise;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.clockwise.internal.util.Downcall;
import dev.clockwise.support.ForkedJvm;
import java.lang.foreign.Linker;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** CPU drivers take the JVM's signal handlers as they start. Set the property {@code trials} to repeat each test. */
class SignalTest {
    private static final int TRIALS = Integer.getInteger("trials", 2);

    /** Starts a driver and builds, while two threads spin and collections run every 20 ms. */
    static final class Scenario {
        static volatile int zero;
        static volatile Object nothing;

        public static void main(String[] arguments) throws InterruptedException {
            repeat(Scenario::faultInJava);
            repeat(() ->
                    zero = (int) (IntStream.range(0, 1 << 20).asLongStream().sum() >> 62));
            repeat(() -> {
                System.gc();
                LockSupport.parkNanos(20_000_000);
            });
            Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println("hook ran")));
            Context cl = Context.create();
            for (int round = 0; round < 2; round++) {
                Buffer<int[]> values = cl.buffer(Type.INT, 1);
                Kernel add = cl.build(Source.of(DeviceTest.KERNELS)
                                .define("FRESH", System.nanoTime())
                                .uncached())
                        .kernel("add");
                assertThat(cl.queue().enqueue(add.with(2, values).over(1)).read(values))
                        .containsExactly(2);
                faultInJava();
            }
            System.out.println("sound");
            Thread.sleep(Long.MAX_VALUE);
        }

        static void faultInJava() {
            assertThatExceptionOfType(ArithmeticException.class).isThrownBy(() -> System.out.println(7 / zero));
            assertThatExceptionOfType(NullPointerException.class)
                    .isThrownBy(() -> System.out.println(nothing.hashCode()));
        }

        private static void repeat(Runnable step) {
            Thread thread = new Thread(() -> {
                while (true) {
                    step.run();
                }
            });
            thread.setUncaughtExceptionHandler((t, e) -> {
                e.printStackTrace();
                Runtime.getRuntime().halt(1);
            });
            thread.setDaemon(true);
            thread.start();
        }
    }

    @Test
    @Timeout(value = 30, unit = TimeUnit.MINUTES)
    void theJvmStaysSound() throws Exception {
        for (int trial = 0; trial < TRIALS; trial++) {
            ForkedJvm.Running jvm = ForkedJvm.of(Scenario.class).start();
            jvm.awaitOutput("sound");
            jvm.process().destroy();
            ForkedJvm.Result result = jvm.result();
            assertThat(result.output()).as("trial %d", trial).contains("hook ran");
            assertThat(result.exitCode())
                    .as("the exit code for SIGTERM, trial %d: %s", trial, result.output())
                    .isEqualTo(143);
        }
    }

    /** The compiler picks another instruction for each width, sign and place of the divisor. */
    static final class KernelDividesByZero {
        private static final String SOURCE = """
            kernel void k(global T* a, global int* reached, int index) {
                T own[300];
                for (int i = 0; i < 300; i++) own[i] = a[i];
                a[1] = a[0] / *a + a[2] % a[3] + a[4] / a[200] + a[5] / a[index] + a[6] / a[index + 9];
                a[7] = a[8] / own[index] + a[9] % own[index + 250] + a[10] / (a[11] + a[12]);
                a[13] = (T) (a[14] - 1) / (T) (a[15] - 1) + (INT_MIN + reached[0]) / (reached[1] - 1);
                reached[get_global_id(0) + 2] = 5;
            }""";

        public static void main(String[] arguments) {
            try (Context cl = Context.create()) {
                for (Type<?> type : List.of(Type.CHAR, Type.UCHAR, Type.SHORT, Type.USHORT, Type.INT, Type.ULONG)) {
                    Kernel divide = cl.build(Source.of(SOURCE).define("T", type.toString()))
                            .kernel("k");
                    Buffer<int[]> reached = cl.buffer(Type.INT, 3);
                    cl.queue()
                            .enqueue(divide.with(cl.buffer(type, 300), reached, 20)
                                    .over(1));
                    assertThat(cl.queue().read(reached)).containsExactly(0, 0, 5);
                    Scenario.faultInJava();
                }
                System.out.println("harmless");
            }
        }
    }

    @Test
    void aKernelsDivisionByZeroIsHarmless() throws Exception {
        assertThat(ForkedJvm.of(KernelDividesByZero.class).run().successfulOutput())
                .contains("harmless");
    }

    static final class NativeCodeDividesByZero {
        public static void main(String[] arguments) {
            Context.create().close();
            Downcall.call(Linker.nativeLinker().defaultLookup().findOrThrow("div"), 7, 0);
        }
    }

    @Test
    void aDivisionByZeroInOtherNativeCodeIsNotHidden(@TempDir Path temporary) throws Exception {
        assumeTrue(System.getProperty("os.arch").equals("amd64"), "this processor does not trap");
        ForkedJvm.Result result = ForkedJvm.of(NativeCodeDividesByZero.class)
                .options("-XX:ErrorFile=" + temporary.resolve("crash.log"), "-XX:-CreateCoredumpOnCrash")
                .run();
        assertThat(result.output()).contains("SIGFPE");
        assertThat(result.exitCode()).isNotZero();
    }
}
