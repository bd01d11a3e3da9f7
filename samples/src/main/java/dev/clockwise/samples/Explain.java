package dev.clockwise.samples;

import dev.clockwise.Buffer;
import dev.clockwise.Context;
import dev.clockwise.Launch;
import dev.clockwise.Program;
import dev.clockwise.Source;
import dev.clockwise.profiling.benchmark.Explanation;
import picocli.CommandLine;

@CommandLine.Command(name = "explain", description = "Find out by experiment why a kernel is slow, and cure it.")
final class Explain extends Sample {
    private static final String KERNELS = """
            kernel void by_columns(global float* pixels, int width) {
                int row = get_global_id(0), column = get_global_id(1);
                pixels[row * width + column] *= 1.5f;
            }
            kernel void by_rows(global float* pixels, int width) {
                int column = get_global_id(0), row = get_global_id(1);
                pixels[row * width + column] *= 1.5f;
            }
            """;

    @Override
    Explanation run() {
        try (Context cl = Context.create()) {
            int side = small ? 64 : cl.device().type().isGpu() ? 4096 : 2048;
            float[] picture = Data.random(side * side, 1);
            Buffer<float[]> pixels = cl.buffer(picture);
            Program program = cl.build(Source.of(KERNELS));
            Launch slow = program.kernel("by_columns")
                    .with(pixels, side)
                    .over(side, side)
                    .inGroupsOf(64, 1);
            Launch cured = program.kernel("by_rows")
                    .with(pixels, side)
                    .over(side, side)
                    .inGroupsOf(64, 1);

            heading("Brightening a picture, with get_global_id(0) as the row");
            Explanation before = benchmark(cl.queue()).explain(slow);
            say(before);
            heading("The same with the two ids swapped");
            Explanation after = benchmark(cl.queue()).explain(cured);
            say(after);
            say("Swapping the ids gave "
                    + ratio(before.measurement().median(), after.measurement().median()) + ".");

            // The experiments ran on copies, so these two launches are the first to change the picture.
            float[] result = cl.queue().enqueue(slow).enqueue(cured).read(pixels);
            for (int i = 0; i < result.length; i++) {
                Data.check("The picture", i, result[i], picture[i] * 1.5 * 1.5);
            }
            say("Both kernels match Java's result.");
            return before;
        }
    }
}
