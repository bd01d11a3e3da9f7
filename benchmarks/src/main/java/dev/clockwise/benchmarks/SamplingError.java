package dev.clockwise.benchmarks;

import dev.clockwise.Buffer;
import dev.clockwise.Context;
import dev.clockwise.Launch;
import dev.clockwise.Source;
import dev.clockwise.Type;
import dev.clockwise.profiling.Profiler;
import dev.clockwise.profiling.model.CommandStats;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import picocli.CommandLine;

/** Both profilers watch the same run, so the full one's total is the truth for the sampling one. */
@CommandLine.Command(name = "sampling", description = "Compare a sampling profiler's totals with the true ones.")
final class SamplingError implements Runnable {
    private static final String SPIN =
            "kernel void spin(int rounds, global uint* p) { uint x = *p; while (rounds--) x = x * 1664525u + (x >> 7); *p = x | 1; }";

    @CommandLine.Option(names = "--launches", description = "(${DEFAULT-VALUE})")
    int launches = 100_000;

    @Override
    public void run() {
        try (Context cl = Context.create()) {
            Buffer<int[]> sink = cl.buffer(Type.INT, 1);
            Launch light =
                    cl.build(Source.of(SPIN)).kernel("spin").with(100, sink).over(1);
            double perRound = cl.queue()
                            .enqueue(light)
                            .submit(light.with("rounds", 1_000_000))
                            .timing()
                            .execution()
                            .toNanos()
                    / 1e6;
            IntFunction<Launch> lasting = micros -> light.with("rounds", (int) (1000 * micros / perRound));
            Launch medium = lasting.apply(30);
            Launch heavy = lasting.apply(500);
            Launch heavyByName = heavy.named("heavy");
            Map<String, IntFunction<Launch>> workloads = new LinkedHashMap<>();
            workloads.put("all alike", i -> light);
            workloads.put("every 2nd takes 30 µs", i -> i % 2 == 0 ? medium : light);
            workloads.put("every 16th takes 30 µs", i -> i % 16 == 0 ? medium : light);
            workloads.put("every 128th takes 500 µs, under its own name", i -> i % 128 == 0 ? heavyByName : light);
            workloads.put("every 128th takes 500 µs, same name and range", i -> i % 128 == 0 ? heavy : light);
            workloads.put(
                    "the same, among 100 other argument values",
                    i -> i % 128 == 0 ? heavy : light.with("rounds", i % 100));
            workloads.put("5,000 short, then 5,000 of 30 µs, in turn", i -> i / 5000 % 2 == 0 ? light : medium);
            Bench.print(
                    "On %s%n%n| workload | timed | error of the total | stated error |%n|---|---:|---:|---:|",
                    cl.device());
            workloads.forEach((name, workload) -> compare(cl, name, workload));
        }
    }

    private void compare(Context cl, String name, IntFunction<Launch> workload) {
        try (Profiler full = Profiler.attach(cl);
                Profiler sampling = Profiler.options().sampled().attach(cl)) {
            IntStream.range(0, launches).forEach(i -> cl.queue().enqueue(workload.apply(i)));
            cl.queue().finish();
            CommandStats truth =
                    full.report().commands().stream().reduce(CommandStats::plus).orElseThrow();
            CommandStats estimate = sampling.report().commands().stream()
                    .reduce(CommandStats::plus)
                    .orElseThrow();
            Job.require(estimate.count() == launches);
            Bench.print(
                    "| %s | %.1f%% | %+.1f%% | %.1f%% |",
                    name,
                    100.0 * estimate.execution().count() / launches,
                    100.0 * estimate.totalNanos() / truth.totalNanos() - 100,
                    100.0 * estimate.totalErrorNanos() / truth.totalNanos());
        }
    }
}
