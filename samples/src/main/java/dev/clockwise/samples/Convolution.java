package dev.clockwise.samples;

import dev.clockwise.Buffer;
import dev.clockwise.Context;
import dev.clockwise.Kernel;
import dev.clockwise.Launch;
import dev.clockwise.Source;

/** A 3 x 3 convolution of a square image, which several samples and benchmarks time. */
public final class Convolution {
    public static final int FILTER_WIDTH = 3;

    public final int size;
    public final float[] image;
    public final float[] filter = Data.random(FILTER_WIDTH * FILTER_WIDTH, 2);

    /** The size must be a multiple of 64. */
    public Convolution(int size) {
        this.size = size;
        this.image = Data.random((size + FILTER_WIDTH - 1) * (size + FILTER_WIDTH - 1), 1);
    }

    public static Source source() {
        return Source.resource(Convolution.class, "convolution.cl").define("FILTER_WIDTH", FILTER_WIDTH);
    }

    /** Returns 16, or less if the kernel's limit says so. */
    static int groupSide(Kernel kernel) {
        return Integer.highestOneBit((int) Math.min(16, Math.sqrt((double) kernel.maxGroupSize())));
    }

    public Launch launch(Kernel convolve, Buffer<float[]> in, Buffer<float[]> weights, Buffer<float[]> out) {
        return convolve.with(in, weights, out).over(size, size).inGroupsOf(groupSide(convolve), groupSide(convolve));
    }

    /** Builds, uploads and returns the launch. */
    public Launch launch(Context cl, Buffer<float[]> out) {
        return launch(cl.build(source()).kernel("convolve"), cl.buffer(image), cl.buffer(filter), out);
    }

    /** Checks a result against the same sums in Java. */
    public void check(float[] result) {
        int stride = size + FILTER_WIDTH - 1;
        for (int i = 0; i < size * size; i++) {
            double sum = 0;
            for (int tap = 0; tap < filter.length; tap++) {
                sum += filter[tap] * image[(i / size + tap / FILTER_WIDTH) * stride + i % size + tap % FILTER_WIDTH];
            }
            Data.check("The convolution", i, result[i], sum);
        }
    }
}
