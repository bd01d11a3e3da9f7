package dev.clockwise.samples;

import dev.clockwise.Buffer;
import dev.clockwise.Context;
import dev.clockwise.Kernel;
import dev.clockwise.Launch;
import dev.clockwise.Source;
import dev.clockwise.Type;
import dev.clockwise.profiling.benchmark.Benchmark;
import dev.clockwise.profiling.benchmark.Configuration;
import dev.clockwise.profiling.benchmark.Tuner;

/** A tiled product of square matrices, with the tuner for it. */
public final class MatrixProduct {
    public static final Source SOURCE = Source.resource(MatrixProduct.class, "matrix-product.cl");

    public final Buffer<float[]> product;

    private final int size;
    private final float[] as;
    private final float[] bs;
    private final Buffer<float[]> a;
    private final Buffer<float[]> b;

    /** The size must be a multiple of every tile. */
    public MatrixProduct(Context cl, int size) {
        this.size = size;
        this.as = Data.random(size * size, 1);
        this.bs = Data.random(size * size, 2);
        this.a = cl.buffer(as);
        this.b = cl.buffer(bs);
        this.product = cl.buffer(Type.FLOAT, (long) size * size);
    }

    public Tuner tuner(Benchmark benchmark) {
        return Tuner.of(benchmark.checking(product, 1e-4).items(2L * size * size * size), SOURCE, "multiply");
    }

    public Launch launch(Kernel multiply, Configuration tiles) {
        return multiply.with(size, a, b, product).over(size, size / tiles.get("ROWS"));
    }

    /** Checks one number of each row against Java. */
    void check(float[] result) {
        for (int row = 0; row < size; row++) {
            int column = 31 * row % size;
            double sum = 0;
            for (int k = 0; k < size; k++) {
                sum += as[row * size + k] * bs[k * size + column];
            }
            Data.check("The product", row * size + column, result[row * size + column], sum);
        }
    }
}
