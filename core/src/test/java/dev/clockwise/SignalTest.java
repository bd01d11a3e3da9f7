package dev.clockwise;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.clockwise.support.ForkedJvm;
import dev.clockwise.trace.DeviceInfo;
import java.io.File;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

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

    static final class KernelDividesByZero {
        public static void main(String[] arguments) {
            try (Context cl = Context.create()) {
                Kernel divide = cl.build(Source.of("kernel void k(global int* a) { a[0] = a[0] / a[1]; a[1] = 5; }"))
                        .kernel("k");
                for (int round = 0; round < 3; round++) {
                    Buffer<int[]> values = cl.buffer(new int[] {7, 0});
                    assertThat(cl.queue().enqueue(divide.with(values).over(1)).read(values)[1])
                            .isEqualTo(5);
                    Scenario.faultInJava();
                }
                System.out.println("harmless");
            }
        }
    }

    @Test
    void aKernelsDivisionByZeroIsHarmless() throws Exception {
        try (Context cl = Context.create()) {
            DeviceInfo device = cl.device().info();
            assumeTrue(
                    !device.platform().startsWith("Portable")
                            || !device.driverVersion().matches("[0-6]\\..*"),
                    "this PoCL cannot tell a kernel's division by zero from Java's");
        }
        ForkedJvm jvm = ForkedJvm.of(KernelDividesByZero.class);
        assertThat(jvm.run().successfulOutput()).contains("harmless");
        String vendors = System.getenv().getOrDefault("OCL_ICD_VENDORS", "");
        if (new File(vendors).isDirectory()) {
            jvm.environment("OCL_ICD_VENDORS", "").environment("OPENCL_VENDOR_PATH", vendors);
            assertThat(jvm.run().successfulOutput()).contains("harmless");
        }
    }
}
