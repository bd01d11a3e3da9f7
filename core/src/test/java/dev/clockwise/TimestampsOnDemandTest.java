package dev.clockwise;

import static org.assertj.core.api.Assertions.assertThat;

import dev.clockwise.trace.CallRecord;
import dev.clockwise.trace.ClCall;
import dev.clockwise.trace.CommandInfo;
import dev.clockwise.trace.Listener;
import dev.clockwise.trace.QueueInfo;
import dev.clockwise.trace.Subscription;
import dev.clockwise.trace.Timing;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.Duration;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import org.jocl.CL;
import org.jocl.Pointer;
import org.jocl.cl_event;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A GPU's in-order queue is two of the driver's, of which one has timestamps. Nothing but its speed may show that. */
class TimestampsOnDemandTest extends DeviceTest {
    private static final long SLOW = 2_000_000;

    private final AtomicInteger barriers = new AtomicInteger();
    private Buffer<int[]> value;
    private Kernel spin;

    @BeforeEach
    void countBarriers() {
        assumeClock();
        cl.close();
        cl = Context.create(Poses.discreteGpu());
        queue = cl.queue();
        value = cl.buffer(Type.INT, 1);
        spin = kernel("spin");
        cl.listen(new Listener() {
            @Override
            public boolean commandIssued(CommandInfo command, QueueInfo queue, boolean first) {
                return false;
            }

            @Override
            public void callReturned(CallRecord record) {
                barriers.addAndGet(record.call() == ClCall.BARRIER ? 1 : 0);
            }
        });
    }

    private Launch spin(long rounds) {
        return spin.with(rounds, value).over(1);
    }

    private static int spun(int start, long rounds) {
        int x = start;
        for (long i = 0; i < rounds; i++) {
            x = x * 1664525 + (x >>> 7) + 1013904223;
        }
        return x | 1;
    }

    @Test
    void theFirstTimedCommandWaitsForThoseBefore() {
        Timing timing = queue.enqueue(spin(SLOW)).submit(spin(3)).timing();
        assertThat(timing.ended()).isGreaterThanOrEqualTo(timing.started()).isPositive();
        assertThat(queue.read(value)).containsExactly(spun(spun(0, SLOW), 3));
        assertThat(barriers).hasValue(1);
    }

    @Test
    void soDoesATimedReadAndItIsTimed() {
        queue.enqueue(spin(SLOW));
        Recorder recorder = Recorder.on(cl);
        assertThat(queue.read(value)).containsExactly(spun(0, SLOW));
        assertThat(recorder.commands.get(0).timing().ended()).isPositive();
    }

    @Test
    void soDoesRawCodeWhichAlwaysHasTimestamps() {
        queue.enqueue(spin(SLOW));
        var raw = Jocl.handle(queue);
        ByteBuffer result = ByteBuffer.allocateDirect(Integer.BYTES).order(ByteOrder.nativeOrder());
        cl_event read = new cl_event();
        CL.clEnqueueReadBuffer(raw, Jocl.handle(value), true, 0, Integer.BYTES, Pointer.to(result), 0, null, read);
        CL.clWaitForEvents(1, new cl_event[] {read});
        long[] end = new long[1];
        CL.clGetEventProfilingInfo(read, CL.CL_PROFILING_COMMAND_END, Long.BYTES, Pointer.to(end), null);
        CL.clReleaseEvent(read);
        assertThat(result.getInt(0)).isEqualTo(spun(0, SLOW));
        assertThat(end[0]).isPositive();

        untimed(200);
        queue.enqueue(value.fill(0)).enqueue(spin(SLOW));
        CL.clEnqueueReadBuffer(raw, Jocl.handle(value), true, 0, Integer.BYTES, Pointer.to(result), 0, null, null);
        assertThat(result.getInt(0)).isEqualTo(spun(0, SLOW));
    }

    private void untimed(int launches) {
        for (int i = 0; i < launches; i++) {
            queue.enqueue(spin(1)).finish();
        }
    }

    @Test
    void timestampsAreGivenUpOnlyAfterManyCommandsWithout() {
        for (int i = 0; i < 20; i++) {
            untimed(10);
            queue.enqueue(spin(1)).submit(spin(1)).await();
        }
        assertThat(barriers).hasValue(1);
        untimed(100);
        queue.enqueue(spin(1)).submit(spin(1)).await();
        assertThat(barriers).hasValue(2);
    }

    @Test
    void clockwisesOwnEventsNeedNoTimestamps() throws InterruptedException {
        Command upload = value.upload(ByteBuffer.allocateDirect(Integer.BYTES));
        for (int i = 0; i < 100; i++) {
            queue.enqueue(upload);
        }
        queue.submitUntimed(spin(1)).await();
        queue.map(value).close();
        assertThat(queue.enqueue(spin(SLOW)).finish(Duration.ofMinutes(1))).isTrue();
        assertThat(barriers).hasValue(0);
    }

    @Test
    void commandsKeepTheirOrderInAnyMix() {
        Random random = new Random(1);
        for (int step = 0; step < 300; step++) {
            untimed(random.nextBoolean() ? 70 : 0);
            int expected = random.nextInt();
            queue.write(value, new int[] {expected});
            Subscription watching = null;
            for (int i = random.nextInt(6); i >= 0; i--) {
                long rounds = random.nextInt(50_000);
                expected = spun(expected, rounds);
                switch (random.nextInt(8)) {
                    case 0 -> queue.submit(spin(rounds));
                    case 1 ->
                        assertThat(queue.enqueue(spin(rounds)).read(value)).containsExactly(expected);
                    case 2 -> {
                        queue.enqueue(spin(rounds));
                        watching = watching == null ? cl.listen(new Listener() {}) : watching;
                    }
                    default -> queue.enqueue(spin(rounds));
                }
            }
            assertThat(queue.read(value)).as("step %d", step).containsExactly(expected);
            if (watching != null) {
                watching.close();
            }
        }
        assertThat(barriers).hasValueGreaterThan(30);
    }
}
