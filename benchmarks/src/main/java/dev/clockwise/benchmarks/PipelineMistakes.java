package dev.clockwise.benchmarks;

import static dev.clockwise.benchmarks.SlowProgram.kernel;
import static dev.clockwise.benchmarks.SlowProgram.times;

import dev.clockwise.Buffer;
import dev.clockwise.Context;
import dev.clockwise.Invocation;
import dev.clockwise.Launch;
import dev.clockwise.Program;
import dev.clockwise.Source;
import dev.clockwise.Type;
import dev.clockwise.benchmarks.SlowProgram.Versions;
import dev.clockwise.profiling.model.Finding.Kind;
import dev.clockwise.samples.Data;
import java.nio.FloatBuffer;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;

/** Mistakes in a pipeline of images, and in a service. */
final class PipelineMistakes {
    static final List<SlowProgram> ALL = List.of(
            new SlowProgram("1,000 writes of 1 KB each", Kind.SMALL_TRANSFERS, PipelineMistakes::tiles),
            new SlowProgram("a whole frame read for one corner", Kind.TRANSFER_BOUND, PipelineMistakes::wholeFrame),
            new SlowProgram("a build for each request", Kind.REPEATED_BUILD, PipelineMistakes::rebuilds),
            new SlowProgram("one work-item for each of two halves", Kind.LOW_PARALLELISM, PipelineMistakes::serial),
            new SlowProgram("a slow stretch between long pauses", Kind.SMALL_TRANSFERS, PipelineMistakes::mostlyIdle));

    private static final String GAMMA =
            "kernel void gamma(global float* pixels) { size_t i = get_global_id(0); pixels[i] = sqrt(pixels[i]); }";

    private PipelineMistakes() {}

    private static Versions tiles(Context cl) {
        float[] image = Data.random(256_000, 1);
        Buffer<float[]> pixels = cl.buffer(image);
        Launch gamma = kernel(cl, GAMMA).with(pixels).over(image.length);
        return new Versions(
                () -> {
                    times(
                            1000,
                            tile -> cl.queue()
                                    .write(pixels.range(256L * tile, 256), FloatBuffer.wrap(image, 256 * tile, 256)));
                    cl.queue().enqueue(gamma);
                },
                () -> cl.queue().write(pixels, image).enqueue(gamma));
    }

    private static Versions wholeFrame(Context cl) {
        float[] frame = new float[3840 * 2160];
        Buffer<float[]> pixels = cl.buffer(frame);
        Launch corner = kernel(cl, GAMMA).with(pixels).over(1 << 18);
        return new Versions(
                () -> times(15, _ -> cl.queue().enqueue(corner).read(pixels, frame)),
                () -> times(15, _ -> cl.queue().enqueue(corner).read(pixels.range(0, 4096))));
    }

    private static Versions rebuilds(Context cl) {
        Buffer<float[]> pixels = cl.buffer(Type.FLOAT, 1 << 14);
        Launch kept = kernel(cl, GAMMA).with(pixels).over(1 << 14);
        return new Versions(
                () -> times(15, _ -> {
                    try (Program program = cl.build(Source.of(GAMMA))) {
                        cl.queue()
                                .enqueue(program.kernel("gamma").with(pixels).over(1 << 14))
                                .finish();
                    }
                }),
                () -> times(15, _ -> cl.queue().enqueue(kept).finish()));
    }

    private static Versions serial(Context cl) {
        int length = 1 << 20;
        Invocation tone = kernel(cl, """
        kernel void tone(global float* pixels, int length) {
            int each = length / get_global_size(0), first = get_global_id(0) * each;
            for (int i = first; i < first + each; i++) pixels[i] = exp(sin(pixels[i]));
        }""").with(cl.buffer(Data.random(length, 1)), length);
        return Versions.of(cl, 2, tone.over(2).inGroupsOf(2), tone.over(length / 4));
    }

    private static Versions mostlyIdle(Context cl) {
        Versions busy = tiles(cl);
        Consumer<Runnable> betweenPauses = work -> {
            LockSupport.parkNanos(200_000_000);
            times(3, _ -> work.run());
            cl.queue().finish();
            LockSupport.parkNanos(200_000_000);
        };
        return new Versions(() -> betweenPauses.accept(busy.slow()), () -> betweenPauses.accept(busy.cured()));
    }
}
