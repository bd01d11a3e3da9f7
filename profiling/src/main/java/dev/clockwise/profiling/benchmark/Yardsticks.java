package dev.clockwise.profiling.benchmark;

import dev.clockwise.Buffer;
import dev.clockwise.Command;
import dev.clockwise.Device;
import dev.clockwise.Kernel;
import dev.clockwise.Launch;
import dev.clockwise.Program;
import dev.clockwise.Source;
import dev.clockwise.Type;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Kernels that show what the device can do at best: one that does nothing, and plain copies. */
final class Yardsticks {
    private static final Source SOURCE = Source.of("""
            kernel void nothing(int unused) {}
            kernel void copy(global const T* from, global T* to) { to[get_global_id(0)] = from[get_global_id(0)]; }
            """);
    /** A GPU needs this much to hide the start of a launch. */
    private static final long GPU_BYTES = 512 << 20;

    private static final long CPU_BYTES = 64 << 20;
    private static final long GPU_GROUP = 256;
    /** Any group that a driver chooses divides this. */
    private static final long ROUND_LENGTH = 4096;

    private final Series empty;
    private final Map<Series, Long> bytesOfCopies = new LinkedHashMap<>();

    /** One copy is large, and one touches as much memory as the kernel, which may all be in a cache. */
    Yardsticks(Workspace workspace, long kernelBytes, Function<Variant, Runner> runners) {
        Device device = workspace.queue.device();
        boolean isGpu = device.type().isGpu();
        // A GPU is fastest with vectors, and a CPU's compiler makes its own out of work-items.
        Type<int[]> type = isGpu ? Type.INT4 : Type.INT;
        long itemBytes = 2L * type.bytes();
        Program program = workspace.build(SOURCE.define("T", type.toString()));
        Kernel copy = program.kernel("copy");
        long most = Math.min(isGpu ? GPU_BYTES : CPU_BYTES, device.globalMemoryBytes() / 16);
        long[] lengths = LongStream.of(most, Math.min(most, kernelBytes))
                .map(bytes -> Math.max(1, bytes / itemBytes / ROUND_LENGTH) * ROUND_LENGTH)
                .distinct()
                .toArray();
        Buffer<int[]> from = workspace.buffer(type, lengths[0]);
        Buffer<int[]> to = workspace.buffer(type, lengths[0]);
        // Some GPUs compress zeros.
        workspace.queue.enqueue(from.fill(0x243F6A88));
        empty = series(runners, program.kernel("nothing").with(0).over(1));
        for (long length : lengths) {
            Launch launch = copy.with(from, to).over(length);
            long group = Long.highestOneBit(Math.min(GPU_GROUP, copy.maxGroupSize()));
            bytesOfCopies.put(series(runners, isGpu ? launch.inGroupsOf(group) : launch), length * itemBytes);
        }
    }

    private static Series series(Function<Variant, Runner> runners, Command command) {
        Runner runner = runners.apply(Variant.of(command));
        runner.runFirst();
        return new Series(runner);
    }

    List<Series> series() {
        return Stream.concat(Stream.of(empty), bytesOfCopies.keySet().stream()).toList();
    }

    double emptyLaunchNanos() {
        return Statistics.median(empty.samples());
    }

    double peakGigabytesPerSecond() {
        return bytesOfCopies.entrySet().stream()
                .mapToDouble(copy ->
                        copy.getValue() / Statistics.median(copy.getKey().samples()))
                .max()
                .orElseThrow();
    }
}
