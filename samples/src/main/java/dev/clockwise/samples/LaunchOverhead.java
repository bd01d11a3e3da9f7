package dev.clockwise.samples;

import dev.clockwise.Buffer;
import dev.clockwise.Context;
import dev.clockwise.Launch;
import dev.clockwise.Queue;
import dev.clockwise.Source;
import dev.clockwise.Type;
import dev.clockwise.profiling.Report;
import dev.clockwise.profiling.model.CommandStats;
import java.time.Duration;
import java.util.Collections;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import picocli.CommandLine;

@CommandLine.Command(name = "launch-overhead", description = "How many commands should go in a batch?")
final class LaunchOverhead extends Sample {
    private static final int REPEATS = 7;
    private static final double NO_GAIN = 1.10;

    @Override
    Report run() {
        int largest = small ? 16 : 1024;
        try (Context cl = Context.create()) {
            Queue queue = cl.queue();
            Buffer<int[]> counter = cl.buffer(Type.INT, 1);
            Launch tick = cl.build(Source.of("kernel void tick(global int* n) { ++*n; }"))
                    .kernel("tick")
                    .with(counter)
                    .over(1);
            int launches = 4 * largest;
            // Compiles the kernel in the driver, and the loop in the JVM.
            IntStream.range(0, REPEATS).forEach(i -> batches(queue, tick, launches, largest));

            heading("A launch's cost without events, and its delay from queued to started with them");
            row("launches to a finish()", "cost a launch", "delay, avg", "kernel, avg");
            NavigableMap<Integer, Duration> costs = new TreeMap<>();
            for (int size = 1; size <= largest; size *= 2) {
                int batch = size;
                Duration cost = Stream.generate(() -> hostTime(() -> batches(queue, tick, launches, batch)))
                        .limit(REPEATS)
                        .sorted()
                        .toList()
                        .get(REPEATS / 2)
                        .dividedBy(launches);
                CommandStats timed =
                        profile(() -> batches(queue, tick, launches, batch), cl).command("tick");
                row(
                        batch,
                        cost,
                        timed.queueDelay().mean().plus(timed.startDelay().mean()),
                        timed.execution().mean());
                costs.put(batch, cost);
            }
            long best = Collections.min(costs.values()).toNanos();
            int enough = costs.entrySet().stream()
                    .filter(entry -> entry.getValue().toNanos() <= NO_GAIN * best)
                    .findFirst()
                    .orElseThrow()
                    .getKey();
            say(
                    "Beyond " + enough
                            + " to a batch, a launch gets at most 10% cheaper. A long delay in a large batch is time behind the other launches.");
            Data.check(
                    "The count of launches",
                    0,
                    queue.read(counter)[0],
                    (double) launches * (REPEATS + (REPEATS + 1) * costs.size()));

            heading("What the profiler finds with a finish() after each");
            Report report = profile(() -> batches(queue, tick, launches, 1), cl);
            sayFindings(report);
            return report;
        }
    }

    private static void batches(Queue queue, Launch launch, int launches, int batch) {
        for (int i = 1; i <= launches; i++) {
            queue.enqueue(launch);
            if (i % batch == 0) {
                queue.finish();
            }
        }
    }
}
