package dev.clockwise;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.clockwise.error.BuildException;
import dev.clockwise.error.ClException;
import dev.clockwise.internal.util.Daemons;
import dev.clockwise.trace.DeviceType;
import java.nio.IntBuffer;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jocl.CL;
import org.jocl.Pointer;
import org.jocl.cl_command_queue;
import org.jocl.cl_context;
import org.jocl.cl_device_id;
import org.jocl.cl_event;
import org.jocl.cl_mem;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@ParameterizedClass
@ValueSource(booleans = {false, true})
@SuppressWarnings("deprecation")
class JoclTest extends DeviceTest {
    @Parameter
    boolean exceptions;

    @BeforeEach
    void setFlag() {
        CL.setExceptionsEnabled(exceptions);
    }

    @AfterEach
    void resetFlag() {
        CL.setExceptionsEnabled(false);
    }

    private static int[] rawRead(cl_command_queue queue, cl_mem memory, int length, cl_event event) {
        int[] values = new int[length];
        assertThat(CL.clEnqueueReadBuffer(queue, memory, true, 0, 4L * length, Pointer.to(values), 0, null, event))
                .isZero();
        return values;
    }

    @Test
    void aWaitingDownloadKeepsItsPlaceWhenItsQueueIsHandedOut() {
        Buffer<int[]> value = cl.buffer(new int[1]);
        Launch shortWork = busyFor(Duration.ofMillis(100));
        Launch longWork = busyFor(Duration.ofMillis(500));
        Event other = cl.newQueue().submit(shortWork);
        int[] result = new int[1];
        Event download = queue.enqueue(longWork)
                .enqueue(value.fill(42))
                .submit(value.download(result).after(other));
        LockSupport.parkNanos(Duration.ofMillis(30).toNanos());
        assertThat(Jocl.handle(queue)).isNotNull();
        download.await();
        assertThat(result).containsExactly(42);
    }

    @Test
    void aLargeBufferThatTheHostMayOnlyWriteCanBeWritten() {
        int[] values = counting(4 << 20);
        cl_mem raw = CL.clCreateBuffer(
                Jocl.handle(cl), CL.CL_MEM_HOST_WRITE_ONLY, (long) Integer.BYTES * values.length, null, null);
        Buffer<int[]> adopted = Jocl.adopt(cl, raw, Type.INT);
        CL.clReleaseMemObject(raw);
        Buffer<int[]> copy = cl.buffer(Type.INT, values.length);
        assertThat(Arrays.mismatch(
                        queue.write(adopted, values)
                                .enqueue(adopted.copyTo(copy))
                                .read(copy),
                        values))
                .isEqualTo(-1);
    }

    @Test
    void adoptsWithoutTakingOver() {
        cl_device_id device = Jocl.handle(cl.device());
        cl_context context = CL.clCreateContext(null, 1, new cl_device_id[] {device}, null, null, null);
        cl_command_queue raw = CL.clCreateCommandQueue(context, device, 0, null);
        cl_mem memory = CL.clCreateBuffer(context, CL.CL_MEM_READ_WRITE, 8, null, null);
        try (Context adopted = Jocl.adopt(context)) {
            Buffer<int[]> values = Jocl.adopt(adopted, memory, Type.INT);
            Queue shared = Jocl.adopt(adopted, raw).enqueue(values.upload(new int[] {1, 2}));
            Event done = shared.submit(adopted.build(Source.of(KERNELS))
                    .kernel("add")
                    .with(5, values)
                    .over(2));

            assertThat(rawRead(raw, memory, 2, null)).containsExactly(6, 7);
            assertThat(adopted.device()).isEqualTo(cl.device());
            assertThatIllegalStateException()
                    .isThrownBy(done::timing)
                    .withMessageContaining("CL_QUEUE_PROFILING_ENABLE");
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> Jocl.adopt(cl, memory, Type.INT))
                    .withMessageContaining("another context");
            assertThatIllegalArgumentException().isThrownBy(() -> Jocl.adopt(cl, raw));
            assertThatIllegalArgumentException().isThrownBy(() -> Jocl.adopt(adopted, memory, Type.INT4));
            assertThatIllegalArgumentException().isThrownBy(() -> Jocl.adopt(adopted, new cl_mem(), Type.INT));
        }
        assertThat(rawRead(raw, memory, 2, null)).containsExactly(6, 7);
        assertThat(List.of(CL.clReleaseMemObject(memory), CL.clReleaseCommandQueue(raw), CL.clReleaseContext(context)))
                .containsOnly(0);
    }

    @Test
    void handsOutHandlesAndTimesTheUsersEvents() {
        Buffer<int[]> values = cl.buffer(Type.INT, 100_000);
        Recorder recorder = Recorder.on(cl);
        cl_event event = new cl_event();
        assertThat(rawRead(Jocl.handle(queue), Jocl.handle(values), 100_000, event))
                .containsOnly(0);
        assertThatIllegalArgumentException().isThrownBy(() -> Jocl.track(cl.newQueue(), event, "mine"));
        Event tracked = Jocl.track(queue, event, "mine");
        CL.clReleaseEvent(event);

        assertThat(cl.newQueue().enqueue(add(1, values).after(tracked)).read(values))
                .containsOnly(1);
        assertTimed(tracked);
        assertThat(recorder.commands).map(record -> record.command().name()).contains("mine");
    }

    @Test
    void adoptsAnImageAndHandsOutAProgram() {
        assumeTrue(cl.device().hasImages(), "the device has no images");
        Image<float[]> image = cl.image(ImageFormat.R_FLOAT, ImageShape.of(3, 2).arrayOf(2));
        Image<float[]> same = Jocl.adopt(cl, Jocl.handle(image), ImageFormat.R_FLOAT);
        assertThat(same.shape()).isEqualTo(image.shape());
        assertThat(queue.enqueue(image.fill(2)).read(same)).containsOnly(2);
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Jocl.adopt(cl, Jocl.handle(image), ImageFormat.RGBA_UNORM8));
        assertThat(CL.clReleaseKernel(CL.clCreateKernel(Jocl.handle(cl.build(Source.of(KERNELS))), "add", null)))
                .isZero();
    }

    @Test
    void aRawCallDoesNotOvertakeAnUploadBecauseOfAnUnrelatedUserEvent() {
        cl.userEvent();
        Buffer<int[]> values = cl.buffer(Type.INT, 1);
        cl_command_queue raw = Jocl.handle(queue);
        Event slow = cl.newQueue().enqueue(busyFor(Duration.ofMillis(50))).submit(values.upload(new int[] {1}));
        queue.enqueue(values.upload(new int[] {7}).after(slow));
        assertThat(rawRead(raw, Jocl.handle(values), 1, null)).containsExactly(7);
    }

    @Test
    void driverErrorsAreTheSameUnderEitherFlag() {
        assertThatExceptionOfType(BuildException.class)
                .isThrownBy(() -> build("nonsense"))
                .withMessageContaining("source:1:");
    }

    @Test
    void theLimitYieldsToARawUserEvent() {
        cl_event gate = CL.clCreateUserEvent(Jocl.handle(cl), null);
        Buffer<int[]> values = cl.buffer(Type.INT, 1);
        Launch add = add(1, values);
        // NVIDIA's own queue is shorter than the limit, and blocks the enqueue call when it is full.
        int count = cl.device().type().isGpu() ? 100 : Queue.MAX_LIVE_EVENTS + 10;
        CL.clEnqueueBarrierWithWaitList(Jocl.handle(queue), 1, new cl_event[] {gate}, null);
        IntStream.range(0, count).forEach(i -> queue.submit(add));
        CL.clSetUserEventStatus(gate, CL.CL_COMPLETE);
        CL.clReleaseEvent(gate);
        assertThat(queue.read(values)).containsExactly(count);
    }

    /** Holds back all that a queue is given until it is closed, or for ten seconds, which then fails the test. */
    private final class RawGate implements AutoCloseable {
        private final cl_event event = CL.clCreateUserEvent(Jocl.handle(cl), null);
        private final AtomicBoolean mayOpen = new AtomicBoolean();
        // It allocates nothing, since a stalled collector would stop any other thread from ending the test.
        private final Thread opener = new Thread(() -> {
            for (int i = 0; i < 1000 && !mayOpen.get(); i++) {
                LockSupport.parkNanos(10_000_000);
            }
            mayOpen.set(true);
            CL.clSetUserEventStatus(event, CL.CL_COMPLETE);
        });

        RawGate(cl_command_queue... queues) {
            for (cl_command_queue raw : queues) {
                CL.clEnqueueBarrierWithWaitList(raw, 1, new cl_event[] {event}, null);
            }
            opener.start();
        }

        @Override
        public void close() {
            boolean wasOpen = mayOpen.getAndSet(true);
            Daemons.join(opener);
            CL.clReleaseEvent(event);
            assertThat(wasOpen).as("something waited for the raw user event").isFalse();
        }
    }

    private static CompletableFuture<Void> onNewThread(Runnable task) {
        return CompletableFuture.runAsync(task, body -> new Thread(body).start());
    }

    @ParameterizedTest
    @ValueSource(ints = {100_000, 3 << 20})
    void transfersBehindARawUserEventHoldUpNeitherCollectionNorAnotherQueue(int length) throws InterruptedException {
        assumeTrue(cl.device().spec.outOfOrderQueues(), "the device has no out-of-order queues");
        List<Buffer<int[]>> parts = cl.buffer(counting(18 << 20)).split(6);
        List<Queue> shared = Stream.generate(() -> cl.newOutOfOrderQueue(cl.device()))
                .limit(5)
                .toList();
        List<CompletableFuture<Void>> uploads;
        try (RawGate gate = new RawGate(shared.stream().map(Jocl::handle).toArray(cl_command_queue[]::new))) {
            uploads = IntStream.range(0, shared.size())
                    .mapToObj(i -> onNewThread(() -> shared.get(i)
                            .submit(parts.get(i + 1).range(0, length).upload(new int[length]))
                            .await()))
                    .toList();
            Thread.sleep(200);
            System.gc();
            assertThat(queue.read(parts.get(0))[7]).isEqualTo(7);
            // Read-only data in rows has to go through a ring on every device.
            queue.write(
                    parts.get(0).region(Box.of(0, 0, 500, 500), 1000),
                    IntBuffer.allocate(250_000).asReadOnlyBuffer());
            assertThat(uploads).noneMatch(CompletableFuture::isDone);
        }
        uploads.forEach(CompletableFuture::join);
        assertThat(queue.read(parts.get(5).range(7, 1))).containsExactly(0);
    }

    @Test
    void aRawBarrierThatComesWhileAWriteWaitsDoesNotStallCollection() throws InterruptedException {
        Buffer<int[]> values = cl.buffer(new int[100_000]);
        Queue shared = cl.newQueue();
        cl_command_queue raw = Jocl.handle(shared);
        RawGate first = new RawGate(raw);
        CompletableFuture<Void> written = onNewThread(() -> shared.write(values, counting(100_000)));
        Thread.sleep(200);
        // On another thread, in case a driver keeps this call waiting until the write's wait has ended.
        CompletableFuture<RawGate> second = CompletableFuture.supplyAsync(() -> new RawGate(raw));
        Thread.sleep(100);
        first.close();
        try (RawGate gate = second.join()) {
            Thread.sleep(100);
            System.gc();
        }
        written.join();
        assertThat(shared.read(values)[99_999]).isEqualTo(99_999);
    }

    @Test
    void anUploadOnASharedOutOfOrderQueueWaitsForNoUnrelatedCommand() {
        assumeTrue(cl.device().spec.outOfOrderQueues(), "the device has no out-of-order queues");
        assumeTrue(cl.device().type() == DeviceType.CPU, "a GPU's queue may run in order all the same");
        Queue shared = cl.newOutOfOrderQueue(cl.device());
        Buffer<int[]> values = cl.buffer(new int[1]);
        try (RawGate gate = new RawGate()) {
            CL.clEnqueueMarkerWithWaitList(Jocl.handle(shared), 1, new cl_event[] {gate.event}, null);
            shared.submit(values.upload(new int[] {7})).await();
        }
        assertThat(shared.read(values)).containsExactly(7);
    }

    @Test
    void aMappingThatOutlivesItsSharedQueueIsClosedWithoutWaitingForThat() {
        cl_command_queue raw = CL.clCreateCommandQueue(Jocl.handle(cl), Jocl.handle(cl.device()), 0, null);
        Buffer<int[]> values = cl.buffer(new int[1]);
        Queue shared = Jocl.adopt(cl, raw);
        HostBuffer<int[]> mapped = shared.map(values);
        shared.close();
        try (RawGate gate = new RawGate(raw)) {
            mapped.setInt(0, 7);
            mapped.close();
            assertThat(queue.read(values)).containsExactly(7);
        }
        assertThat(List.of(CL.clFinish(raw), CL.clReleaseCommandQueue(raw))).containsOnly(0);
    }

    @Test
    void whatAClosedSharedQueueStillRunsHoldsUpNoOtherQueue() throws InterruptedException {
        cl_command_queue raw = CL.clCreateCommandQueue(Jocl.handle(cl), Jocl.handle(cl.device()), 0, null);
        Buffer<int[]> values = cl.buffer(new int[1]);
        Queue shared = Jocl.adopt(cl, raw);
        UserEvent ready = cl.userEvent();
        Event held = shared.submit(values.fill(1).after(ready));
        shared.close();
        try (RawGate gate = new RawGate(raw)) {
            ready.complete();
            assertThat(held.await(Duration.ofMillis(50))).isFalse();
            assertThat(queue.read(cl.buffer(new int[] {2}))).containsExactly(2);
        }
        held.await();
        assertThat(queue.read(values)).containsExactly(1);
        assertThat(CL.clReleaseCommandQueue(raw)).isZero();
    }

    @Test
    void mappingsOfASharedQueueAreClosedWhileThatIsStuck() {
        Buffer<int[]> values = cl.buffer(counting(1024));
        Queue shared = cl.newQueue();
        cl_command_queue raw = Jocl.handle(shared);
        List<HostBuffer<int[]>> open = Stream.of(8, 1024, 16)
                .map(length -> shared.mapForReading(values.range(0, length)))
                .toList();
        try (RawGate gate = new RawGate(raw)) {
            open.forEach(HostBuffer::close);
            assertThat(queue.enqueue(add(1, values)).read(values)).startsWith(1, 2);
        }
    }

    @Test
    void aCommandThatFailsInTheDriverFailsWhatDependsOnIt() {
        cl_event gate = CL.clCreateUserEvent(Jocl.handle(cl), null);
        cl_event raw = new cl_event();
        Buffer<int[]> values = cl.buffer(Type.INT, 1);
        Queue shared = cl.newQueue();
        CL.clEnqueueFillBuffer(
                Jocl.handle(shared),
                Jocl.handle(values),
                Pointer.to(new int[] {5}),
                4,
                0,
                4,
                1,
                new cl_event[] {gate},
                raw);
        Event dependent = queue.submit(add(1, values).after(Jocl.track(shared, raw, "mine")));
        CL.clSetUserEventStatus(gate, -5);

        assertThatExceptionOfType(ClException.class)
                .isThrownBy(dependent::await)
                .withMessageContaining("mine");
        assertThatExceptionOfType(ClException.class).isThrownBy(() -> queue.read(values));
        assertThatExceptionOfType(ClException.class).isThrownBy(shared::close);
        assertThat(queue.read(values)).containsExactly(0);
        CL.clReleaseEvent(raw);
        CL.clReleaseEvent(gate);
    }
}
