package dev.clockwise;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.junit.jupiter.api.Assumptions.assumeFalse;
import static org.mockito.ArgumentMatchers.any;
import static org.mockito.ArgumentMatchers.eq;
import static org.mockito.Mockito.doAnswer;
import static org.mockito.Mockito.doReturn;
import static org.mockito.Mockito.mock;
import static org.mockito.Mockito.withSettings;

import dev.clockwise.error.ClException;
import dev.clockwise.internal.driver.Gate;
import dev.clockwise.trace.ClCall;
import dev.clockwise.trace.Listener;
import dev.clockwise.trace.ResourceKind;
import java.nio.IntBuffer;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import org.jocl.CL;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.mockito.stubbing.Answer;

class FaultTest {
    static final Answer<Integer> PASS = call -> Gate.OPEN.pass(call.getArgument(0), call.getArgument(1));

    private static final int MOST_OF_A_KIND = 24;

    private final Gate gate = mockGate();

    static Gate mockGate() {
        return mock(
                Gate.class,
                withSettings()
                        .stubOnly()
                        .defaultAnswer(
                                call -> call.getMethod().isDefault() ? call.callRealMethod() : PASS.answer(call)));
    }

    private Context open() {
        return Contexts.on(List.of(Poses.real()), gate);
    }

    /** What is done to a call. */
    enum Fault {
        FAILS(CL.CL_OUT_OF_RESOURCES, "(-5)"),
        LACKS_MEMORY(CL.CL_MEM_OBJECT_ALLOCATION_FAILURE, "(-4)"),
        THROWS_ERROR(0, "injected");

        private final int code;
        private final String trace;

        Fault(int code, String trace) {
            this.code = code;
            this.trace = trace;
        }

        int strike() {
            if (this == THROWS_ERROR) {
                throw new StackOverflowError(trace);
            }
            return code;
        }
    }

    /** Fails each driver call of a workload in turn. */
    @ParameterizedTest
    @EnumSource(Fault.class)
    @Timeout(value = 20, unit = TimeUnit.MINUTES)
    void anyOneFailedCallEndsInAnExceptionOrTheRightResultAndLeaksNothing(Fault fault) {
        AtomicReference<ClCall> target = new AtomicReference<>();
        AtomicInteger countdown = new AtomicInteger();
        Set<ClCall> used = ConcurrentHashMap.newKeySet();
        AtomicInteger references = new AtomicInteger();
        doAnswer(invocation -> {
                    ClCall call = invocation.getArgument(0);
                    used.add(call);
                    boolean releases = call.name().startsWith("RELEASE");
                    boolean fails = call == target.get() && countdown.getAndDecrement() == 0;
                    int result = fails && !releases ? fault.strike() : PASS.answer(invocation);
                    // Events are made by many calls; the context's own count covers them.
                    if (result == 0 && call != ClCall.RELEASE_EVENT) {
                        references.addAndGet(releases ? -1 : call.name().startsWith("CREATE") ? 1 : 0);
                    }
                    return fails ? fault.strike() : result;
                })
                .when(gate)
                .pass(any(), any());
        workload();

        Set<ClCall> covered = EnumSet.noneOf(ClCall.class);
        // Making a context takes a third of a second on a GPU, where a sample of the calls must do.
        int stride = Integer.getInteger("faults.stride", 1);
        for (ClCall call : ClCall.values()) {
            target.set(call);
            // How often the driver is asked for a status depends on its speed.
            for (int n = 0; n < MOST_OF_A_KIND && used.contains(call); n += stride) {
                countdown.set(n);
                Throwable thrown = catchThrowable(this::workload);
                if (thrown != null) {
                    assertThat(thrown)
                            .as("call %d of %s", n, call)
                            .isInstanceOfAny(ClException.class, StackOverflowError.class)
                            .hasStackTraceContaining(fault.trace);
                    covered.add(call);
                }
                assertThat(references)
                        .as("references after call %d of %s", n, call)
                        .hasValue(0);
                assertThat(DeviceTest.clockwiseThreads()).isEmpty();
                if (countdown.get() >= 0) {
                    break;
                }
            }
        }
        assertThat(covered).hasSizeGreaterThan(20).contains(ClCall.ENQUEUE_KERNEL, ClCall.READ_BUFFER, ClCall.UNMAP);
    }

    private void workload() {
        Context context = open();
        try (Context cl = context) {
            cl.listen(new Listener() {});
            Queue queue = cl.queue();
            Queue other = cl.newOutOfOrderQueue(cl.device());
            Buffer<int[]> values = cl.buffer(Type.INT, 20_000);
            Launch add = cl.build(Source.of(DeviceTest.KERNELS))
                    .kernel("add")
                    .with(1, values.slice(0, 8))
                    .over(8);
            UserEvent start = cl.userEvent();
            Event added = queue.enqueue(
                            values.range(0, 2).upload(new int[] {10, 20}).after(start))
                    .submit(add);
            start.complete();
            HostBuffer<int[]> pinned = cl.pinned(Type.INT, 2);
            try (Buffer<int[]> scratch = cl.scratch(Type.INT, 2)) {
                other.enqueue(values.range(0, 2).copyTo(scratch).after(added)).enqueue(Command.barrier());
                Event downloaded = other.submit(scratch.download(pinned));
                downloaded.future().exceptionally(failure -> downloaded).join().await();
            }
            assertThat(pinned.toArray()).containsExactly(11, 21);
            try (HostBuffer<int[]> mapped = queue.map(values)) {
                mapped.setInt(1, 5);
            }
            assertThat(queue.enqueue(add).read(values.region(Box.of(1, 0, 1, 2), 4)))
                    .containsExactly(6, 2);
            if (cl.device().hasImages()) {
                Image<float[]> image = cl.image(ImageFormat.RGBA_FLOAT, ImageShape.of(1, 1));
                assertThat(queue.enqueue(cl.buffer(new float[] {1, 2, 3, 4}).copyTo(image))
                                .read(image))
                        .containsExactly(1, 2, 3, 4);
            }
            // Read-only data cannot go the plain way. A CPU maps a range, and every device stages a rectangle in
            // chunks.
            Buffer<int[]> large = cl.scratch(Type.INT, 600_000);
            IntBuffer readOnly = IntBuffer.wrap(DeviceTest.counting(600_000)).asReadOnlyBuffer();
            queue.write(large, readOnly).write(large.region(Box.of(0, 0, 1000, 600), 1000), readOnly);
            assertThat(queue.read(large.range(599_999, 1))).containsExactly(599_999);
            queue.enqueue(add).submit(values.migrate()).await();
            queue.enqueue(add).finish();
        } finally {
            assertThat(context.resources().handles()).isEmpty();
        }
    }

    @Test
    void aLateFailureNamesTheCommandsInFlight() {
        assumeFalse(Poses.real().spec.quirks().finishSkipsFlushedWork(), "the driver has no clFinish that works");
        try (Context cl = open()) {
            Buffer<int[]> values = cl.buffer(Type.INT, 1);
            cl.queue().enqueue(values.fill(1).named("long done")).finish();
            cl.queue()
                    .enqueue(values.fill(2).named("blur"))
                    .enqueue(values.fill(3).named("sharpen"));
            doAnswer(call -> PASS.answer(call) + CL.CL_OUT_OF_RESOURCES)
                    .doAnswer(PASS)
                    .when(gate)
                    .pass(eq(ClCall.FINISH), any());
            assertThatExceptionOfType(ClException.class)
                    .isThrownBy(cl.queue()::finish)
                    .withMessageContainingAll(
                            "clFinish failed with CL_OUT_OF_RESOURCES", "In flight on default queue: blur, sharpen.");
        }
    }

    @Test
    void debugModePinsAFaultOnItsKernelAndArguments() {
        assumeFalse(Poses.real().spec.quirks().finishSkipsFlushedWork(), "the driver has no clFinish that works");
        try (var debug = TemporaryProperty.set("clockwise.debug", true);
                Context cl = open()) {
            Launch add = cl.build(Source.of(DeviceTest.KERNELS))
                    .kernel("add")
                    .with(7, cl.buffer(Type.INT, 4))
                    .over(4);
            doAnswer(call -> PASS.answer(call) + CL.CL_OUT_OF_RESOURCES)
                    .doAnswer(PASS)
                    .when(gate)
                    .pass(eq(ClCall.FINISH), any());
            assertThatExceptionOfType(ClException.class)
                    .isThrownBy(() -> cl.queue().enqueue(add))
                    .withMessageContaining("The fault came from add(7, buffer int[4]) over 4");
        }
    }

    @Test
    void thePoolIsEmptiedBeforeAnAllocationFails() {
        try (Context cl = open()) {
            cl.scratch(Type.INT, 1 << 20).close();
            doReturn(CL.CL_MEM_OBJECT_ALLOCATION_FAILURE)
                    .doAnswer(PASS)
                    .when(gate)
                    .pass(eq(ClCall.CREATE_BUFFER), any());
            cl.buffer(Type.INT, 10);
            assertThat(cl.resources().bytes(ResourceKind.BUFFER)).isEqualTo(40);
        }
    }
}
