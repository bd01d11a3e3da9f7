package dev.clockwise;

import static org.assertj.core.api.Assertions.assertThat;

import dev.clockwise.trace.CallRecord;
import dev.clockwise.trace.ClCall;
import dev.clockwise.trace.Listener;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Generated source that overflows an ordinary thread's stack in the compiler. */
class DeepSourceTest extends DeviceTest {
    private static final int TERMS = 8000;

    /** Builds from source and then from the cache, and runs both with the numbers from 0 to 15. */
    private List<Integer> valuesOn(Thread.Builder thread, String body) {
        Source source =
                Source.of("kernel void k(global int* x) { " + body + " }").define("FRESH", System.nanoTime());
        return IntStream.range(0, 2)
                .mapToObj(_ -> CompletableFuture.supplyAsync(
                                () -> cl.build(source).kernel("k"), thread::start)
                        .join())
                .map(kernel -> {
                    Buffer<int[]> x = cl.buffer(counting(16));
                    return queue.enqueue(kernel.with(x).over(1)).read(x)[0];
                })
                .toList();
    }

    @Test
    void aLongSumBuildsOnAVirtualThread() {
        String sum =
                IntStream.range(0, TERMS).mapToObj(i -> "x[" + i % 16 + "]").collect(Collectors.joining(" + "));
        assertThat(valuesOn(Thread.ofVirtual(), "x[0] = " + sum + ";")).containsOnly(TERMS / 16 * 120);
    }

    @Test
    void deepNestingBuildsOnASmallStack() {
        Thread.Builder small = Thread.ofPlatform().stackSize(256 << 10);
        assertThat(valuesOn(small, "x[0] = " + "- ".repeat(TERMS + 1) + "x[3];"))
                .containsOnly(-3);
        String ladder = IntStream.range(0, 700)
                .mapToObj(i -> "if (v == " + i + ") x[0] = " + 2 * i + ";")
                .collect(Collectors.joining(" else "));
        // An early branch, since Mesa's llvmpipe runs those past the 80th wrongly.
        assertThat(valuesOn(small, "int v = x[14]; " + ladder)).containsOnly(28);
    }

    @Test
    void theCallerKeepsItsInterruptAndItsRecordOfTheCall() {
        List<Thread> callers = new CopyOnWriteArrayList<>();
        cl.listen(new Listener() {
            @Override
            public void callReturned(CallRecord record) {
                if (record.call() == ClCall.BUILD_PROGRAM) {
                    callers.add(Thread.currentThread());
                }
            }
        });
        Thread.currentThread().interrupt();
        Program program = cl.build(Source.of(KERNELS).uncached());
        assertThat(Thread.interrupted()).isTrue();
        assertThat(program.kernelNames()).hasSize(3);
        assertThat(callers).containsExactly(Thread.currentThread());
    }
}
