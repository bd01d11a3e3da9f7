package dev.clockwise;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.clockwise.error.ClException;
import dev.clockwise.internal.util.Polling;
import dev.clockwise.trace.ClCall;
import dev.clockwise.trace.DeviceType;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Order, waits and failures, against a driver whose kernels end when they are told to. */
@Timeout(60)
class OrderingTest {
    private static final Duration MOMENT = Duration.ofMillis(5);

    private final ScriptedDriver driver = new ScriptedDriver();
    private Context cl;
    private Queue queue;
    private Buffer<int[]> values;
    private Launch proven;
    private int kernels;

    @BeforeEach
    void open() {
        open("scripted");
    }

    private void open(String platform) {
        cl = driver.open(Poses.as(DeviceType.CPU, platform));
        queue = cl.queue();
        values = cl.buffer(Type.INT, 1);
        proven = cl.build(Source.of(DeviceTest.KERNELS))
                .kernel("add")
                .with(1, values)
                .over(1);
        queue.enqueue(proven);
        driver.end(nextKernel());
        queue.finish();
    }

    @AfterEach
    void close() {
        driver.endKernelsAtOnce(true);
        cl.close();
        assertThat(driver.violations).isEmpty();
        assertThat(driver.liveEvents()).isZero();
        assertThat(cl.resources().handles()).isEmpty();
    }

    private ScriptedDriver.Entry nextKernel() {
        return driver.kernel(++kernels);
    }

    private int kernelsGiven() {
        return driver.given(ClCall.ENQUEUE_KERNEL).size();
    }

    /** Starts a task, and returns once its thread waits. */
    private static CompletableFuture<Void> waiting(Thread.Builder kind, Runnable task) {
        AtomicReference<Thread> thread = new AtomicReference<>();
        CompletableFuture<Void> outcome = CompletableFuture.runAsync(task, body -> thread.set(kind.start(body)));
        Polling.until(() -> outcome.isDone() || thread.get().getState().name().endsWith("WAITING"));
        assertThat(outcome).isNotDone();
        return outcome;
    }

    @Test
    void aLaunchHasAnEventOnlyUntilOneOfItsShapeHasRun() {
        queue.enqueue(proven)
                .enqueue(proven.startingAt(1))
                .enqueue(proven.inGroupsOf(1))
                .enqueue(proven.with("amount", 2));
        assertThat(driver.given(ClCall.ENQUEUE_KERNEL))
                .map(kernel -> kernel.hasEvent)
                .containsExactly(true, false, true, true, false);
    }

    @ParameterizedTest
    @ValueSource(strings = {"finish", "timed finish", "read", "download", "close", "other queue"})
    void aKernelThatFailsToLoadIsNeverASuccess(String wait) {
        int[] into = {7};
        Queue own = cl.newQueue().enqueue(proven.inGroupsOf(1));
        Event marker = own.submit(Command.marker());
        Queue other = cl.newQueue().enqueue(wait.equals("other queue") ? proven.after(marker) : Command.marker());
        driver.fail(nextKernel());
        assertThatExceptionOfType(ClException.class)
                .isThrownBy(() -> {
                    switch (wait) {
                        case "finish" -> own.finish();
                        case "timed finish" -> own.finish(Duration.ofMinutes(1));
                        case "read" -> own.read(values, into);
                        case "download" -> own.submit(values.download(into)).await();
                        case "close" -> own.close();
                        default -> other.read(values, into);
                    }
                })
                .withMessageContaining("add failed");
        assertThat(into).containsExactly(7);
        assertThat(kernelsGiven()).isEqualTo(2);
    }

    @Test
    void aDependencyOnAnotherQueueIsLeftToTheDriver() {
        Event first = queue.submitUntimed(proven);
        Event second = cl.newQueue().submitUntimed(proven.after(first));
        ScriptedDriver.Entry earlier = nextKernel();
        ScriptedDriver.Entry later = nextKernel();
        assertThat(later.waitList).containsExactly(earlier);
        driver.end(later);
        assertThat(second.isDone()).isFalse();
        driver.end(earlier);
        assertThat(second.isDone()).isTrue();
        assertThatIllegalStateException().isThrownBy(second::timing).withMessageContaining("submitUntimed");
    }

    @Test
    void whatAUserEventHoldsReachesTheDriverInOrderAndOnlyThen() {
        UserEvent gate = cl.userEvent();
        queue.enqueue(proven.after(gate)).enqueue(values.fill(1));
        assertThat(kernelsGiven()).isOne();
        assertThat(driver.given(ClCall.FILL_BUFFER)).isEmpty();
        gate.complete();
        ScriptedDriver.Entry kernel = nextKernel();
        driver.end(kernel);
        queue.finish();
        assertThat(driver.given(ClCall.FILL_BUFFER)).singleElement().matches(fill -> fill.before == kernel);
    }

    @Test
    void aLaunchStaysBehindAnUploadThatWaitsForAnotherQueue() {
        Event slow = cl.newQueue().submit(proven);
        queue.enqueue(values.upload(new int[1]).after(slow)).enqueue(proven);
        ScriptedDriver.Entry first = nextKernel();
        assertThat(driver.given(ClCall.WRITE_BUFFER)).isEmpty();
        driver.end(first);
        assertThat(nextKernel().before).matches(write -> write.call == ClCall.WRITE_BUFFER && write.synchronizedWith);
    }

    @Test
    void theNextBorrowerOfScratchWaitsForTheLast() {
        try (Buffer<int[]> first = cl.scratch(Type.INT, 1)) {
            queue.enqueue(proven.with("values", first));
        }
        cl.newQueue().enqueue(cl.scratch(Type.INT, 1).fill(0));
        ScriptedDriver.Entry kernel = nextKernel();
        ScriptedDriver.Entry fill = driver.given(ClCall.FILL_BUFFER).getFirst();
        assertThat(fill.ended).isFalse();
        driver.end(kernel);
        assertThat(fill.ended).isTrue();
    }

    @ParameterizedTest
    @ValueSource(strings = {"isDone", "timed await", "future"})
    void anEventIsDoneOnlyAfterACallThatSynchronizes(String way) throws InterruptedException {
        Event event = queue.submit(proven);
        ScriptedDriver.Entry kernel = nextKernel();
        driver.end(kernel);
        assertThat(
                        switch (way) {
                            case "isDone" -> event.isDone();
                            case "timed await" -> event.await(Duration.ofMinutes(1));
                            default -> event.future().join() != null;
                        })
                .isTrue();
        assertThat(kernel.synchronizedWith).isTrue();
    }

    @Test
    void aWriteIsFollowedByACallThatSynchronizes() {
        queue.write(values, new int[1]).write(values, Arena.ofAuto().allocate(JAVA_INT));
        cl.newOutOfOrderQueue(cl.device()).write(values, Arena.ofAuto().allocate(JAVA_INT));
        assertThat(driver.given(ClCall.WRITE_BUFFER)).hasSize(3).allMatch(write -> write.synchronizedWith);
    }

    @ParameterizedTest
    @ValueSource(strings = {"timed finish", "finish", "read"})
    void aFailureIsThrownOnlyOnceEarlierDownloadsHaveEnded(String wait) throws InterruptedException {
        UserEvent failed = cl.userEvent();
        failed.fail(new IOException("cancelled"));
        int[] into = new int[1];
        queue.enqueue(proven)
                .enqueue(values.download(into))
                .enqueue(Command.marker().after(failed));
        assertThat(queue.finish(MOMENT)).isFalse();
        CompletableFuture<Void> outcome = waiting(
                Thread.ofPlatform(),
                () -> assertThatExceptionOfType(ClException.class).isThrownBy(() -> {
                    switch (wait) {
                        case "timed finish" -> queue.finish(Duration.ofMinutes(1));
                        case "finish" -> queue.finish();
                        default -> queue.read(values);
                    }
                }));
        driver.end(nextKernel());
        outcome.join();
        assertThat(into).containsExactly(0x01010101);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "await",
                "timing",
                "finish",
                "read",
                "read segment",
                "write",
                "close",
                "future",
                "throttle",
                "close context"
            })
    void aVirtualThreadNeverWaitsInTheDriver(String wait) {
        assumeTrue(!wait.equals("timing") || cl.device().spec.timebase().hasClock(), "the driver has no timestamps");
        Queue own = cl.newQueue();
        Event event = own.submit(proven);
        CompletableFuture<Void> outcome = waiting(Thread.ofVirtual(), () -> {
            switch (wait) {
                case "await" -> event.await();
                case "timing" -> event.timing();
                case "finish" -> own.finish();
                case "read" -> own.read(values);
                case "read segment" -> own.read(values, Arena.ofAuto().allocate(JAVA_INT));
                case "write" -> own.write(values, new int[1]);
                case "close" -> own.close();
                case "future" -> event.future().join();
                case "throttle" -> IntStream.range(0, Queue.MAX_LIVE_EVENTS).forEach(_ -> own.submit(Command.marker()));
                default -> cl.close();
            }
        });
        driver.end(nextKernel());
        outcome.join();
        assertThat(event.isDone()).isTrue();
    }

    @Test
    void aWaitingThreadHoldsUpNoOtherQueue() {
        CompletableFuture<Void> read =
                waiting(Thread.ofPlatform(), () -> queue.enqueue(proven).read(values));
        assertThat(cl.newQueue().read(values)).containsExactly(0x01010101);
        driver.end(nextKernel());
        read.join();
    }

    @Test
    void aHostIsHeldBackBeforeTheDriversOwnQueueIsFull() {
        close();
        driver.endKernelsAtOnce(false);
        open("NVIDIA CUDA");
        int depth = cl.device().spec.quirks().queueDepth();
        CompletableFuture<Void> stream =
                waiting(Thread.ofVirtual(), () -> IntStream.range(0, 2 * depth).forEach(_ -> queue.enqueue(proven)));
        assertThat(kernelsGiven() - kernels).isEqualTo(depth);
        assertThat(driver.liveEvents()).isBetween(1, 5);
        driver.endKernelsAtOnce(true);
        stream.join();
    }

    @Test
    void aSharedArenaThatIsClosedBeforeItsTurnFailsTheTransfer() {
        UserEvent gate = cl.userEvent();
        try (Arena arena = Arena.ofShared()) {
            queue.enqueue(values.download(arena.allocate(JAVA_INT)).after(gate));
        }
        gate.complete();
        assertThatExceptionOfType(ClException.class)
                .isThrownBy(queue::finish)
                .withMessageContaining("its arena is closed");
        assertThat(driver.given(ClCall.READ_BUFFER)).isEmpty();
    }
}
