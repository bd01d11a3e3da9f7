package dev.clockwise.benchmarks;

import dev.clockwise.Buffer;
import dev.clockwise.Context;
import dev.clockwise.Launch;
import dev.clockwise.Source;
import dev.clockwise.Type;
import dev.clockwise.profiling.Profiler;
import dev.clockwise.support.ProcessMemory;
import dev.clockwise.trace.Units;
import picocli.CommandLine;

@CommandLine.Command(
        name = "soak",
        description = "Submit launches whose events nobody closes, with a profiler. Give it JAVA_OPTS=-Xmx64m.")
final class Soak implements Runnable {
    private static final int STRETCHES = 10;

    @CommandLine.Option(names = "--launches", description = "(${DEFAULT-VALUE})")
    int launches = 10_000_000;

    @Override
    public void run() {
        Context cl = Context.create();
        try (cl;
                Profiler profiler = Profiler.attach(cl)) {
            Buffer<int[]> count = cl.buffer(Type.INT, 1);
            Launch tick = cl.build(Source.of("kernel void tick(global int* n) { ++*n; }"))
                    .kernel("tick")
                    .with(count)
                    .over(1);
            Bench.print(
                    "On %s with a heap of %s%n%n| launches | a launch | resident |%n|---:|---:|---:|",
                    cl.device(), Units.bytes(Runtime.getRuntime().maxMemory()));
            int each = launches / STRETCHES;
            for (int stretch = 1; stretch <= STRETCHES; stretch++) {
                long start = System.nanoTime();
                for (int i = 0; i < each; i++) {
                    cl.queue().submit(tick);
                }
                Bench.print(
                        "| %d | %s | %s |",
                        stretch * each,
                        Units.nanos((double) (System.nanoTime() - start) / each),
                        Units.bytes(ProcessMemory.resident().orElse(0)));
            }
            Bench.print(
                    "%nThe kernel counted %d and the profiler %d.",
                    cl.queue().read(count)[0],
                    profiler.report().command("tick").execution().count());
        }
        Bench.print("After close: %s.", cl.resources());
    }
}
