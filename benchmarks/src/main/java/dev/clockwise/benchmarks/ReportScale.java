package dev.clockwise.benchmarks;

import dev.clockwise.Context;
import dev.clockwise.Launch;
import dev.clockwise.Source;
import dev.clockwise.Type;
import dev.clockwise.profiling.Profiler;
import dev.clockwise.profiling.Report;
import dev.clockwise.profiling.model.Exportable;
import dev.clockwise.trace.Units;
import java.io.IOException;
import java.io.Writer;
import java.util.Arrays;
import java.util.List;
import java.util.StringJoiner;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import picocli.CommandLine;

@CommandLine.Command(
        name = "reports",
        description = "Time a report and each export at 100,000 and 1,000,000 commands, all in the timeline.")
final class ReportScale implements Callable<Integer> {
    @Override
    public Integer call() throws IOException {
        try (Context cl = Context.create()) {
            Launch tick = cl.build(Source.of("kernel void tick(global int* n) { ++*n; }"))
                    .kernel("tick")
                    .with(cl.buffer(Type.INT, 1))
                    .over(1);
            List<Launch> labelled = IntStream.range(0, 50)
                    .mapToObj(i -> tick.named("tick " + i))
                    .toList();
            Bench.print(
                    "On %s%n%n| commands | report | %s |%n|---:|%s",
                    cl.device(),
                    Arrays.stream(Exportable.Format.values()).map(Enum::name).collect(Collectors.joining(" | ")),
                    "---:|".repeat(6));
            // The first round only warms the JVM up.
            for (int commands : new int[] {99_999, 100_000, 1_000_000}) {
                try (Profiler profiler =
                        Profiler.options().timelineLimit(commands).attach(cl)) {
                    IntStream.range(0, commands).forEach(i -> cl.queue().enqueue(labelled.get(i % labelled.size())));
                    cl.queue().finish();
                    String times = times(profiler);
                    if (commands % 10 == 0) {
                        Bench.print("| %d | %s |", commands, times);
                    }
                }
            }
        }
        return 0;
    }

    private static String times(Profiler profiler) throws IOException {
        StringJoiner times = new StringJoiner(" | ");
        long start = System.nanoTime();
        Report report = profiler.report();
        times.add(Units.nanos((double) (System.nanoTime() - start)));
        for (Exportable.Format format : Exportable.Format.values()) {
            start = System.nanoTime();
            report.write(Writer.nullWriter(), format);
            times.add(Units.nanos((double) (System.nanoTime() - start)));
        }
        return times.toString();
    }
}
