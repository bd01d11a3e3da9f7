package dev.clockwise.benchmarks;

import static java.util.Objects.requireNonNull;

import dev.clockwise.Context;
import dev.clockwise.Kernel;
import dev.clockwise.Launch;
import dev.clockwise.profiling.benchmark.Benchmark;
import dev.clockwise.profiling.benchmark.Configuration;
import dev.clockwise.profiling.benchmark.Tuning;
import dev.clockwise.samples.MatrixProduct;
import dev.clockwise.trace.Units;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;

/** Sets the tuner beside a full search, which measures every configuration. */
final class TunerAccuracy {
    private TunerAccuracy() {}

    static void run(Context cl) {
        MatrixProduct work = new MatrixProduct(cl, cl.device().type().isGpu() ? 1024 : 256);
        Benchmark benchmark = Benchmark.on(cl.queue());
        Tuning tuning = work.tuner(benchmark)
                .define("GROUP_X", 4, 8, 16, 32)
                .define("GROUP_Y", 2, 4, 8, 16)
                .define("DEPTH", 4, 8, 16, 32)
                .define("ROWS", 1, 2, 4, 8)
                .tune(work::launch);

        Map<Configuration, Launch> launches = new LinkedHashMap<>();
        for (Tuning.Trial trial : tuning.trials()) {
            Kernel kernel = cl.build(
                            trial.configuration().applyTo(MatrixProduct.SOURCE).uncached())
                    .kernel("multiply");
            launches.put(trial.configuration(), work.launch(kernel, trial.configuration()));
        }
        launches.values().forEach(cl.queue()::enqueue);
        cl.queue().finish();
        long start = System.nanoTime();
        Map<Configuration, Double> medians = new HashMap<>();
        launches.forEach((configuration, launch) -> medians.put(
                configuration, benchmark.measure(launch).medianNanos().value()));
        long fullNanos = System.nanoTime() - start;

        Map.Entry<Configuration, Double> best = Collections.min(medians.entrySet(), Map.Entry.comparingByValue());
        Bench.print(
                "Of %d configurations (%d skipped) the tuner chose %s in %s of measuring. A full search took %s, chose %s, and has the tuner's choice %.2f%% slower.",
                tuning.trials().size(),
                tuning.skipped().size(),
                tuning.best(),
                Units.nanos((double) tuning.measuringNanos()),
                Units.nanos((double) fullNanos),
                best.getKey(),
                100 * (requireNonNull(medians.get(tuning.best())) / best.getValue() - 1));
    }
}
