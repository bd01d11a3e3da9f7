package dev.clockwise.benchmarks;

import static dev.clockwise.benchmarks.SlowProgram.kernel;
import static dev.clockwise.benchmarks.SlowProgram.times;

import dev.clockwise.Buffer;
import dev.clockwise.Context;
import dev.clockwise.Image;
import dev.clockwise.ImageFormat;
import dev.clockwise.ImageShape;
import dev.clockwise.Invocation;
import dev.clockwise.Kernel;
import dev.clockwise.Launch;
import dev.clockwise.Program;
import dev.clockwise.Source;
import dev.clockwise.Type;
import dev.clockwise.benchmarks.SlowProgram.Versions;
import dev.clockwise.profiling.model.Finding.Kind;
import dev.clockwise.samples.Data;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;

/** Mistakes that were written after the rules, to see how those do on programs that they were not made for. */
final class FurtherMistakes {
    static final List<SlowProgram> ALL = List.of(
            new SlowProgram(
                    "further: particles read back one by one", Kind.SMALL_TRANSFERS, FurtherMistakes::particles),
            new SlowProgram(
                    "further: an event awaited after each stage", Kind.SYNC_EVERY_LAUNCH, FurtherMistakes::stages),
            new SlowProgram(
                    "further: weights made into a buffer for each request",
                    Kind.REPEATED_UPLOAD,
                    FurtherMistakes::weights),
            new SlowProgram("further: a new image for each frame", Kind.ALLOCATION_CHURN, FurtherMistakes::images),
            new SlowProgram(
                    "further: an image whose sides are primes",
                    Set.of("POOR_GROUP_SIZE", "GROUP_SIZE"),
                    FurtherMistakes::oddImage),
            new SlowProgram("further: a sum in a single group", Kind.LOW_PARALLELISM, FurtherMistakes::oneGroup),
            new SlowProgram(
                    "further: a define for a value that changes", Kind.REPEATED_BUILD, FurtherMistakes::defines),
            new SlowProgram(
                    "further: zeros uploaded to clear a histogram", Kind.REPEATED_UPLOAD, FurtherMistakes::zeros),
            new SlowProgram(
                    "further: a maximum kept by compare-and-swap", Set.of("ATOMICS"), FurtherMistakes::maximum));

    private static final String MOVE = "kernel void move(global float4* p) { p[get_global_id(0)] += 0.01f; }";

    private FurtherMistakes() {}

    private static Versions particles(Context cl) {
        Buffer<float[]> positions = cl.buffer(Type.FLOAT4, 512);
        Launch move = kernel(cl, MOVE).with(positions).over(512);
        return new Versions(
                () -> times(4, _ -> {
                    cl.queue().enqueue(move);
                    times(512, i -> cl.queue().read(positions.range(i, 1)));
                }),
                () -> times(4, _ -> cl.queue().enqueue(move).read(positions)));
    }

    private static Versions stages(Context cl) {
        Launch move = kernel(cl, MOVE).with(cl.buffer(Type.FLOAT4, 2048)).over(2048);
        List<Launch> stages = List.of(move.named("forces"), move.named("speeds"), move.named("places"));
        return new Versions(
                () -> times(
                        500,
                        _ -> stages.forEach(
                                stage -> cl.queue().submit(stage).future().join())),
                () -> times(500, _ -> stages.forEach(cl.queue()::enqueue)));
    }

    private static Versions weights(Context cl) {
        float[] weights = Data.random(3 << 20, 3);
        Kernel score = kernel(
                cl,
                "kernel void score(global const float* w, global float* out) { out[get_global_id(0)] = w[11 * get_global_id(0)]; }");
        Buffer<float[]> out = cl.buffer(Type.FLOAT, 4096);
        Consumer<Buffer<float[]>> request =
                model -> cl.queue().enqueue(score.with(model, out).over(4096)).read(out);
        Buffer<float[]> kept = cl.buffer(weights);
        return new Versions(
                () -> times(30, _ -> {
                    try (Buffer<float[]> model = cl.buffer(weights)) {
                        request.accept(model);
                    }
                }),
                () -> times(30, _ -> request.accept(kept)));
    }

    private static Versions images(Context cl) {
        Buffer<byte[]> frame = cl.buffer(Type.UCHAR4, 1920 * 1080);
        Supplier<Image<byte[]>> image = () -> cl.image(ImageFormat.RGBA_UNORM8, ImageShape.of(1920, 1080));
        Image<byte[]> kept = image.get();
        return new Versions(
                () -> times(30, _ -> {
                    try (Image<byte[]> fresh = image.get()) {
                        cl.queue().enqueue(frame.copyTo(fresh)).finish();
                    }
                }),
                () -> times(30, _ -> cl.queue().enqueue(frame.copyTo(kept)).finish()));
    }

    private static Versions oddImage(Context cl) {
        Launch invert = kernel(cl, """
        kernel void invert(global uchar* pixels, int width, int height) {
            int x = get_global_id(0), y = get_global_id(1);
            if (x < width && y < height) pixels[y * width + x] ^= 255;
        }""")
                .with(cl.buffer(Type.UCHAR, 5003 * 4099), 5003, 4099)
                .over(5003, 4099);
        return Versions.of(cl, 2, invert, invert.inGroupsOf(64, 4).roundedUp());
    }

    private static Versions oneGroup(Context cl) {
        int length = 1 << 22;
        Invocation sum =
                kernel(cl, """
        kernel void sum(global const float* values, int length, global float* sums) {
            int each = length / get_global_size(0), first = get_global_id(0) * each;
            float total = 0;
            for (int i = first; i < first + each; i++) total += log1p(values[i]);
            sums[get_global_id(0)] = total;
        }""").with(cl.buffer(Data.random(length, 4)), length, cl.buffer(Type.FLOAT, 1 << 16));
        return Versions.of(
                cl, 1, sum.over(256).inGroupsOf(256), sum.over(1 << 16).inGroupsOf(64));
    }

    private static Versions defines(Context cl) {
        Buffer<float[]> values = cl.buffer(Type.FLOAT, 1 << 14);
        Source gain = Source.of("kernel void gain(global float* x, float by) { x[get_global_id(0)] *= by * GAIN; }");
        Kernel kept = cl.build(gain.define("GAIN", 1)).kernel("gain");
        return new Versions(
                () -> times(24, i -> {
                    try (Program program = cl.build(gain.define("GAIN", i % 3))) {
                        cl.queue()
                                .enqueue(program.kernel("gain").with(values, 1).over(1 << 14))
                                .finish();
                    }
                }),
                () -> times(
                        24,
                        i -> cl.queue()
                                .enqueue(kept.with(values, i % 3).over(1 << 14))
                                .finish()));
    }

    private static Versions zeros(Context cl) {
        int[] zeros = new int[2 << 20];
        Buffer<int[]> bins = cl.buffer(zeros);
        Launch count = kernel(cl, "kernel void count(global int* bins) { bins[get_global_id(0)]++; }")
                .with(bins)
                .over(1 << 14);
        return new Versions(
                () -> times(50, _ -> cl.queue().write(bins, zeros).enqueue(count)),
                () -> times(
                        50,
                        _ -> cl.queue().enqueue(bins.range(0, 1 << 14).fill(0)).enqueue(count)));
    }

    private static Versions maximum(Context cl) {
        Buffer<int[]> values = cl.buffer(new Random(5).ints(1 << 21).toArray());
        Function<String, Launch> keeping = test -> kernel(cl, """
        #define KEEP(most, value) { int seen; do seen = *most; while (atom_cmpxchg(most, seen, max(seen, value)) != seen); }
        kernel void maximum(global const int* values, volatile global int* most) {
            int value = values[get_global_id(0)];
            %s KEEP(most, value)
        }""".formatted(test))
                .with(values, cl.buffer(Type.INT, 1))
                .over(values.length());
        return Versions.of(cl, 2, keeping.apply(""), keeping.apply("if (value > *most)"));
    }
}
