package dev.clockwise.samples;

import java.util.Arrays;
import java.util.stream.IntStream;

/** Two pictures of one scene that are a known shift apart, and the tracker of optical-flow.cl in sequential Java. */
final class Flow {
    static final float SHIFT_X = 3.4f;
    static final float SHIFT_Y = -2.2f;
    static final int RADIUS = 2;
    static final int ITERATIONS = 2;
    static final float LEAST_DETERMINANT = 1e-4f;

    private static final float TOLERANCE_PIXELS = 0.15f;

    final int size;
    final float[] before;
    final float[] after;

    Flow(int size) {
        this.size = size;
        this.before = picture(0, 0);
        this.after = picture(SHIFT_X, SHIFT_Y);
    }

    private float[] picture(float shiftX, float shiftY) {
        float[] pixels = new float[size * size];
        for (int row = 0; row < size; row++) {
            for (int column = 0; column < size; column++) {
                double x = column - shiftX;
                double y = row - shiftY;
                pixels[row * size + column] = (float) (Math.sin(0.21 * x + 0.05 * y)
                        + Math.sin(0.23 * y - 0.07 * x)
                        + 0.5 * Math.sin(0.31 * x) * Math.cos(0.29 * y));
            }
        }
        return pixels;
    }

    /** Throws unless the median of a field of x and y pairs is the true shift. */
    void check(float[] flow) {
        double[] found = IntStream.range(0, 2)
                .mapToDouble(axis -> IntStream.range(0, flow.length / 14)
                        .mapToDouble(i -> flow[14 * i + axis])
                        .sorted()
                        .toArray()[flow.length / 28])
                .toArray();
        if (!(Math.hypot(found[0] - SHIFT_X, found[1] - SHIFT_Y) < TOLERANCE_PIXELS)) {
            throw new IllegalStateException("The tracker found a shift of " + Arrays.toString(found));
        }
    }

    float[] track(int levels) {
        return track(before, after, size, levels);
    }

    private static float[] track(float[] first, float[] second, int side, int levels) {
        int half = side / 2;
        float[] coarse = levels == 1
                ? new float[2 * half * half]
                : track(halve(first, side), halve(second, side), half, levels - 1);
        float[] flow = new float[2 * side * side];
        for (int pixel = 0; pixel < side * side; pixel++) {
            int guess = 2 * (Math.min(pixel / side / 2, half - 1) * half + Math.min(pixel % side / 2, half - 1));
            flow[2 * pixel] = 2 * coarse[guess];
            flow[2 * pixel + 1] = 2 * coarse[guess + 1];
            for (int i = 0; i < ITERATIONS; i++) {
                refine(first, second, side, pixel, flow);
            }
        }
        return flow;
    }

    private static void refine(float[] first, float[] second, int side, int pixel, float[] flow) {
        float xx = 0;
        float xy = 0;
        float yy = 0;
        float errorX = 0;
        float errorY = 0;
        for (int y = pixel / side - RADIUS; y <= pixel / side + RADIUS; y++) {
            for (int x = pixel % side - RADIUS; x <= pixel % side + RADIUS; x++) {
                float gx = 0.5f * (at(first, side, x + 1, y) - at(first, side, x - 1, y));
                float gy = 0.5f * (at(first, side, x, y + 1) - at(first, side, x, y - 1));
                float error =
                        at(first, side, x, y) - between(second, side, x + flow[2 * pixel], y + flow[2 * pixel + 1]);
                xx += gx * gx;
                xy += gx * gy;
                yy += gy * gy;
                errorX += error * gx;
                errorY += error * gy;
            }
        }
        float determinant = xx * yy - xy * xy;
        if (determinant > LEAST_DETERMINANT) {
            flow[2 * pixel] += (yy * errorX - xy * errorY) / determinant;
            flow[2 * pixel + 1] += (xx * errorY - xy * errorX) / determinant;
        }
    }

    private static float[] halve(float[] pixels, int side) {
        int half = side / 2;
        float[] smaller = new float[half * half];
        for (int i = 0; i < smaller.length; i++) {
            int row = i / half;
            smaller[i] = between(pixels, side, 2 * (i % half) + 0.5f, 2 * row + 0.5f);
        }
        return smaller;
    }

    private static float at(float[] pixels, int side, int x, int y) {
        return pixels[Math.max(0, Math.min(side - 1, y)) * side + Math.max(0, Math.min(side - 1, x))];
    }

    private static float between(float[] pixels, int side, float x, float y) {
        int left = (int) Math.floor(x);
        int top = (int) Math.floor(y);
        float across = x - left;
        float upper = (1 - across) * at(pixels, side, left, top) + across * at(pixels, side, left + 1, top);
        float lower = (1 - across) * at(pixels, side, left, top + 1) + across * at(pixels, side, left + 1, top + 1);
        return upper + (y - top) * (lower - upper);
    }
}
