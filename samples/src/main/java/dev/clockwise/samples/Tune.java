package dev.clockwise.samples;

import dev.clockwise.Context;
import dev.clockwise.Kernel;
import dev.clockwise.profiling.benchmark.Tuning;
import picocli.CommandLine;

@CommandLine.Command(name = "tune", description = "Find the best tiles for a matrix product.")
final class Tune extends Sample {
    @Override
    Tuning run() {
        try (Context cl = Context.create()) {
            MatrixProduct work =
                    new MatrixProduct(cl, small ? 16 : cl.device().type().isGpu() ? 1024 : 256);
            Tuning tuning = work.tuner(benchmark(cl.queue()))
                    .define("GROUP_X", small ? new int[] {8} : new int[] {8, 16, 32})
                    .define("GROUP_Y", small ? new int[] {4} : new int[] {4, 16})
                    .define("DEPTH", small ? new int[] {8} : new int[] {8, 32})
                    .define("ROWS", 1, 4)
                    .where(tiles -> tiles.get("GROUP_X") * tiles.get("GROUP_Y") <= 256)
                    .onProgress(step -> say(step.done() == step.total() || step.done() % 5 == 0 ? step : ""))
                    .tune(work::launch);
            say("\n" + tuning);

            Kernel best = cl.build(tuning.best().applyTo(MatrixProduct.SOURCE)).kernel("multiply");
            work.check(cl.queue().enqueue(work.launch(best, tuning.best())).read(work.product));
            say("The winner's product matches Java's.");
            return tuning;
        }
    }
}
