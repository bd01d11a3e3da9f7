package dev.clockwise.benchmarks;

import dev.clockwise.samples.Convolution;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The stream that every library's pipeline convolves: 64 MiB frames, in more arrays than a cache holds. */
final class Frames {
    static final int SIDE = 4096;
    static final int PIXELS = SIDE * SIDE;
    static final int QUEUES = 3;

    final Convolution work = new Convolution(SIDE);
    final List<float[]> inputs = repeating(work.image::clone);
    final List<float[]> results = repeating(() -> new float[PIXELS]);

    private static List<float[]> repeating(Supplier<float[]> frame) {
        List<float[]> distinct = Stream.generate(frame).limit(QUEUES).toList();
        return IntStream.range(0, Work.FRAMES)
                .mapToObj(i -> distinct.get(i % QUEUES))
                .toList();
    }
}
