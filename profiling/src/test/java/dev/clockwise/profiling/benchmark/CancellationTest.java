package dev.clockwise.profiling.benchmark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.clockwise.Buffer;
import dev.clockwise.Launch;
import dev.clockwise.Source;
import dev.clockwise.UserEvent;
import dev.clockwise.profiling.Workbench;
import java.time.Duration;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A launch behind an open user event stands for a kernel that hangs, since a real one could not be ended afterwards. */
class CancellationTest extends Workbench {
    private final AtomicBoolean hanging = new AtomicBoolean(true);
    private final AtomicInteger looks = new AtomicInteger();

    private Buffer<int[]> values;
    private UserEvent never;
    private Launch healthy;
    private Launch hangs;
    private Benchmark benchmark;

    @BeforeEach
    void prepare() {
        assumeClock();
        values = cl.buffer(new int[] {7});
        never = cl.userEvent();
        healthy = add(values);
        hangs = healthy.after(never);
        benchmark = Benchmark.on(queue).budget(Duration.ofMillis(20)).cancelWhen(this::late);
    }

    /** Holds only once it has been asked more often than any run asks before its first wait. */
    private boolean late() {
        return hanging.get() && looks.incrementAndGet() > 5;
    }

    private void assertCancelled(Executable run) {
        assertThatExceptionOfType(CancellationException.class).isThrownBy(run::execute);
        never.complete();
        queue.finish();
    }

    @Test
    void inAFirstRun() {
        assertThatExceptionOfType(CancellationException.class)
                .isThrownBy(() -> benchmark.measure(hangs))
                .withMessageContaining("cannot be stopped");
    }

    @Test
    void inASetUp() {
        assertCancelled(() -> benchmark.setUp(hangs).measure(healthy));
    }

    @ParameterizedTest
    @EnumSource(names = {"BACK_TO_BACK", "ONE_AT_A_TIME"})
    void inALaterRun(Mode mode) {
        assertCancelled(() -> new Runner(benchmark.mode(mode).setup, Variant.of(hangs), null).burst(2));
    }

    @Test
    void afterIdling() {
        assertCancelled(() -> new Runner(benchmark.setup, Variant.of(hangs), null).afterIdling());
    }

    @Test
    void byAnInterruptWhichIsKept() {
        Benchmark interrupted = benchmark.cancelWhen(() -> {
            if (late()) {
                Thread.currentThread().interrupt();
            }
            return false;
        });
        assertCancelled(() -> interrupted.measure(hangs));
        assertThat(Thread.interrupted()).isTrue();
    }

    @Test
    void inTheReferenceOfACheckWhoseOutputIsPutBack() {
        assertCancelled(() -> benchmark.checking(values, 0).compare(hangs, healthy));
        assertThat(queue.read(values)).containsExactly(7);
    }

    @Test
    void inAConfigurationOfATuningWhoseOutputIsPutBack() {
        hanging.set(false);
        Tuner tuner = Tuner.of(benchmark.checking(values, 0), Source.of(KERNELS), "add")
                .parameter("hangs", 0, 1);
        assertCancelled(() -> tuner.tune((kernel, configuration) -> {
            hanging.set(configuration.get("hangs") == 1);
            Launch launch = kernel.with(1, values).over(1);
            return hanging.get() ? launch.after(never) : launch;
        }));
        assertThat(queue.read(values)).containsExactly(7);
    }

    @Test
    void inAnExplanation() {
        assertCancelled(() -> benchmark.explain(hangs));
    }

    @Test
    void inTheSetUpOfAnExplanationWhoseBuffersArePutBack() {
        assertCancelled(() -> benchmark.setUp(hangs).explain(healthy));
        assertThat(queue.read(values)).containsExactly(7);
    }
}
