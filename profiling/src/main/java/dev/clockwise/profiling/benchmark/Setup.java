package dev.clockwise.profiling.benchmark;

import dev.clockwise.Buffer;
import dev.clockwise.Command;
import dev.clockwise.Device;
import dev.clockwise.Program;
import dev.clockwise.Queue;
import dev.clockwise.Source;
import dev.clockwise.Type;
import dev.clockwise.trace.DeviceType;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** All that a {@link Benchmark} has been told. */
record Setup(
        Queue queue,
        Mode mode,
        Duration budget,
        double precision,
        double margin,
        List<Command> before,
        @Nullable OutputCheck<?> check,
        long items,
        long bytes,
        BooleanSupplier cancelled) {
    private static final long LEAST_EVICTION_BYTES = 128 << 20;

    Procedure procedure() {
        long nanos = TimeUnit.NANOSECONDS.convert(budget);
        // Slow spells do not show in a shorter run, however well its samples agree. A CPU's scheduler has some of over
        // a second.
        long least = queue.device().type() == DeviceType.CPU ? nanos / 4 * 3 : nanos / 4;
        return new Procedure(least, nanos, precision, margin, System::nanoTime, new Random());
    }

    Waits waits() {
        return new Waits(queue, cancelled);
    }

    /** Runs {@code body} with a way to make runners, whose memory for emptying the caches lasts that long. */
    <T> T withRunners(Function<Function<Variant, Runner>, T> body) {
        if (mode != Mode.COLD_CACHE) {
            return body.apply(variant -> new Runner(this, variant, null));
        }
        Device device = queue.device();
        // The stated size can be a tenth of the real one.
        long size = Math.min(device.maxAllocationBytes(), Math.max(LEAST_EVICTION_BYTES, 2 * device.cacheBytes()));
        try (Buffer<int[]> other = queue.context().buffer(Type.INT, size / Integer.BYTES);
                Program program = queue.context()
                        .build(Source.of("kernel void evict(global int* p) { p[get_global_id(0)]++; }"))) {
            // A kernel, because a fill may go around the caches or run on one core.
            Command evict =
                    program.kernel("evict").with(other).over(other.length()).named("evict caches");
            return body.apply(variant -> new Runner(this, variant, evict));
        }
    }
}
