package dev.clockwise;

import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.assertj.core.api.Assertions.within;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.clockwise.internal.driver.Gate;
import dev.clockwise.internal.driver.Timebase;
import dev.clockwise.internal.util.CallMemory;
import dev.clockwise.internal.util.Downcall;
import dev.clockwise.internal.util.Polling;
import dev.clockwise.support.ForkedJvm;
import dev.clockwise.trace.ClCall;
import dev.clockwise.trace.CommandRecord;
import dev.clockwise.trace.DeviceType;
import dev.clockwise.trace.ResourceKind;
import dev.clockwise.trace.Timing;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntSupplier;
import org.jocl.CL;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What is reported of drivers that cannot be run here, injected at the gate of the one that can. */
class ImitatedDriversTest {
    private static final int SIGXFSZ = 25;

    /** Passes every call on to the driver. */
    private static class Imitation implements Gate {
        @Override
        public int pass(ClCall call, IntSupplier body) {
            return OPEN.pass(call, body);
        }
    }

    /** Stamps a command as begun when it is enqueued, and as ended when a wait for it returns. */
    private static final class TickingClock extends Imitation {
        private final double nanosPerTick;
        private volatile long began;
        private volatile long ended;

        TickingClock(double nanosPerTick) {
            this.nanosPerTick = nanosPerTick;
        }

        @Override
        public int invoke(ClCall call, MemorySegment held, long... arguments) {
            if (call == ClCall.GET_EVENT_PROFILING_INFO) {
                long nanos = arguments[1] == CL.CL_PROFILING_COMMAND_END ? ended : began;
                Downcall.memoryAt(arguments[3], Long.BYTES).set(JAVA_LONG, 0, (long) ((double) nanos / nanosPerTick));
                return CL.CL_SUCCESS;
            }
            began = call == ClCall.MARKER || call == ClCall.READ_BUFFER ? System.nanoTime() : began;
            int code = OPEN.invoke(call, held, arguments);
            ended = call == ClCall.WAIT_FOR_EVENTS ? System.nanoTime() : ended;
            return code;
        }
    }

    private static Context open(String platform, Gate gate) {
        return Contexts.on(List.of(Poses.as(DeviceType.INTEGRATED_GPU, platform)), gate);
    }

    @ParameterizedTest
    @CsvSource({"41.666667, 0.01", "1.25, 0.01", "0.5, 0.01", "1, 0"})
    void timestampsAreNanosecondsWhateverTheClockCounts(double nanosPerTick, double tolerance) throws Exception {
        TickingClock clock = new TickingClock(nanosPerTick);
        try (Context cl = Contexts.on(List.of(Poses.as(DeviceType.CPU, "Apple", new Timebase())), clock)) {
            Recorder recorder = Recorder.on(cl);
            Event event = cl.queue().submit(Command.marker());
            Thread.sleep(20);
            Timing timing = event.timing();
            double truth = (double) (clock.ended - clock.began);
            assertThat((double) timing.execution().toNanos()).isCloseTo(truth, within(tolerance * truth));
            assertThat(recorder.commands).extracting(CommandRecord::timing).containsExactly(timing);
        }
    }

    @Test
    void aClockThatIsSetWhileItIsMeasuredIsStillBelieved() {
        TickingClock clock = new TickingClock(1);
        AtomicInteger readings = new AtomicInteger();
        Gate jumps = new Imitation() {
            @Override
            public int invoke(ClCall call, MemorySegment held, long... arguments) {
                int code = clock.invoke(call, held, arguments);
                if (call == ClCall.WAIT_FOR_EVENTS && readings.incrementAndGet() <= 3) {
                    clock.ended = System.nanoTime() - 50_000_000;
                }
                return code;
            }
        };
        try (Context cl = Contexts.on(List.of(Poses.as(DeviceType.CPU, "set", new Timebase())), jumps)) {
            assertThat(cl.queue().submit(Command.marker()).timing().ended()).isEqualTo(clock.ended);
        }
    }

    @Test
    void aClockThatStandsStillGivesAnExceptionAndNoTime() {
        try (Context cl =
                Contexts.on(List.of(Poses.as(DeviceType.CPU, "still", new Timebase())), new TickingClock(1e30))) {
            Event event = cl.queue().submit(Command.marker()).await();
            assertThatIllegalStateException().isThrownBy(event::timing).withMessageContaining("has no clock");
            assertThat(event).hasToString("marker: complete");
        }
    }

    @Test
    void rusticlIsNeverTrustedToFinish() {
        Gate finishesAtOnce = new Imitation() {
            @Override
            public int invoke(ClCall call, MemorySegment held, long... arguments) {
                return call == ClCall.FINISH ? CL.CL_SUCCESS : OPEN.invoke(call, held, arguments);
            }
        };
        try (Context cl = open("rusticl", finishesAtOnce)) {
            Buffer<int[]> values = cl.buffer(Type.INT, 8 << 20);
            HostBuffer<int[]> host = cl.pinned(Type.INT, values.length());
            cl.queue()
                    .enqueue(values.fill(1))
                    .enqueue(values.download(host))
                    .flush()
                    .finish();
            assertThat(host.getInt(values.length() - 1)).isOne();
        }
    }

    @Test
    void applesFillsHaveEvents() {
        Gate dropsFillsWithoutEvents = new Imitation() {
            @Override
            public int invoke(ClCall call, MemorySegment held, long... arguments) {
                return call == ClCall.FILL_BUFFER && arguments[arguments.length - 1] == 0
                        ? CL.CL_SUCCESS
                        : OPEN.invoke(call, held, arguments);
            }
        };
        try (Context cl = open("Apple", dropsFillsWithoutEvents)) {
            Buffer<int[]> values = cl.buffer(Type.INT, 1 << 16);
            UserEvent gate = cl.userEvent();
            cl.queue()
                    .enqueue(values.range(0, 1).fill(1))
                    .enqueue(values.range(1, 1).fill(2).after(gate));
            gate.complete();
            assertThat(cl.queue().read(values.range(0, 3))).containsExactly(1, 2, 0);
        }
    }

    @Test
    void anIntelGpuIsNeverAskedForTwoMappingsOfOneMemoryObject() {

        List<Long> unmaps = new CopyOnWriteArrayList<>();
        Gate watchesUnmaps = new Imitation() {
            @Override
            public int invoke(ClCall call, MemorySegment held, long... arguments) {
                if (call == ClCall.UNMAP) {
                    unmaps.add(arguments[1]);
                }
                return OPEN.invoke(call, held, arguments);
            }
        };
        try (Context cl = open("Intel(R) OpenCL Graphics", watchesUnmaps)) {
            Buffer<int[]> values = cl.buffer(Type.INT, 4096);
            Buffer<int[]> half = values.slice(2048, 2048);
            try (HostBuffer<int[]> first = cl.queue().map(values.range(2040, 8));
                    HostBuffer<int[]> second = cl.queue().map(half.range(0, 1027));
                    HostBuffer<int[]> third = cl.queue().map(half.range(1027, 1))) {
                first.setInt(7, 1);
                second.setInt(0, 2);
                third.setInt(0, 3);
            }
            assertThat(cl.queue().read(values.range(2046, 1031)))
                    .startsWith(0, 1, 2, 0)
                    .endsWith(0, 3, 0);
            assertThat(unmaps).hasSize(3).doesNotHaveDuplicates();
            assertThat(cl.resources().handles(ResourceKind.BUFFER)).isEqualTo(2);
        }
    }

    @Test
    void rocmCannotBorrowTheSignalHandlersToCompile() {
        assumeTrue(System.getProperty("os.name").equals("Linux"), "only Linux has the guard");
        Map<ClCall, Boolean> guarded = new ConcurrentHashMap<>();
        Gate borrowsHandlers = (call, body) -> {
            if (call == ClCall.CREATE_QUEUE || call == ClCall.BUILD_PROGRAM) {
                guarded.merge(call, !keepsAHandlerThatItSets(), Boolean::logicalAnd);
            }
            return Gate.OPEN.pass(call, body);
        };
        try (Context cl = open("AMD Accelerated Parallel Processing", borrowsHandlers)) {
            Buffer<int[]> values = cl.buffer(Type.INT, 1 << 16);
            Kernel add = cl.build(Source.of(DeviceTest.KERNELS).uncached()).kernel("add");
            assertThat(cl.newQueue().enqueue(add.with(2, values).over(1)).read(values))
                    .startsWith(2, 0);
        }
        assertThat(guarded).containsOnly(Map.entry(ClCall.CREATE_QUEUE, true), Map.entry(ClCall.BUILD_PROGRAM, true));
    }

    private static boolean keepsAHandlerThatItSets() {
        MemorySegment sigaction = Linker.nativeLinker().defaultLookup().findOrThrow("sigaction");
        try (CallMemory memory = new CallMemory(96)) {
            long before = memory.reserve(32);
            long after = memory.reserve(32);
            long ignore = memory.put(Arrays.copyOf(new long[] {1}, 32));
            Downcall.call(sigaction, SIGXFSZ, 0, before);
            Downcall.call(sigaction, SIGXFSZ, ignore, 0);
            // Where the filter cannot be used, another thread puts the handler back.
            LockSupport.parkNanos(50_000_000);
            Downcall.call(sigaction, SIGXFSZ, 0, after);
            Downcall.call(sigaction, SIGXFSZ, before, 0);
            return memory.longAt(after) != memory.longAt(before);
        }
    }

    static final class WaitsBriefly {
        public static void main(String[] arguments) {
            System.setProperty("os.name", "Windows 11");
            Thread.currentThread().interrupt();
            long end = System.nanoTime() + 5_000_000;
            // A wait takes the interrupt away while it sleeps.
            Polling.until(() -> {
                System.out.print(Thread.currentThread().isInterrupted() ? "" : "slept ");
                return System.nanoTime() - end > 0;
            });
            System.out.println("done");
        }
    }

    @Test
    void onWindowsAWaitThatIsShorterThanASleepDoesNotSleep() throws Exception {
        assertThat(ForkedJvm.of(WaitsBriefly.class).run().lastLine()).isEqualTo("done");
    }

    @Test
    void aLostServerEndsEveryKindOfWaitWithItsName() {
        for (String wait : List.of("await", "finish", "read", "future")) {
            ScriptedDriver driver = new ScriptedDriver();
            Context cl = driver.open(Poses.as(DeviceType.CPU, "Portable Computing Language Remote"));
            Buffer<int[]> values = cl.buffer(Type.INT, 1);
            Event event = cl.queue()
                    .submit(cl.build(Source.of(DeviceTest.KERNELS))
                            .kernel("add")
                            .with(1, values)
                            .over(1));
            driver.loseDevice();
            assertThatThrownBy(() -> {
                        switch (wait) {
                            case "await" -> event.await();
                            case "finish" -> cl.queue().finish();
                            case "read" -> cl.queue().read(values);
                            default -> event.future().join();
                        }
                    })
                    .as(wait)
                    .hasMessageContaining(cl.device().name());
            driver.endKernelsAtOnce(true);
            Throwable _ = catchThrowable(cl::close);
            assertThat(cl.resources().handles()).isEmpty();
        }
    }
}
