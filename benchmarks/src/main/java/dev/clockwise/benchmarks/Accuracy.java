package dev.clockwise.benchmarks;

import dev.clockwise.Context;
import dev.clockwise.Launch;
import dev.clockwise.Source;
import dev.clockwise.Type;
import dev.clockwise.profiling.benchmark.Benchmark;
import dev.clockwise.profiling.benchmark.Comparison;
import dev.clockwise.profiling.benchmark.Verdict;
import dev.clockwise.samples.Convolution;
import dev.clockwise.samples.MeasureOnce;
import dev.clockwise.support.ForkedJvm;
import dev.clockwise.trace.Units;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import picocli.CommandLine;

/** How often the benchmark's answers are right, with its default settings. */
@CommandLine.Command(
        name = "accuracy",
        description = "Check how well measurements repeat, and the rates of right and wrong verdicts.")
public final class Accuracy implements Callable<Integer> {
    private static final int JVMS = 10;
    private static final String WORK = """
            kernel void work(int rounds, global float* values) {
                float x = values[get_global_id(0)];
                for (int i = 0; i < rounds; i++) x = x * 0.999f + 0.5f;
                values[get_global_id(0)] = x;
            }""";

    enum Check {
        REPEAT,
        SELF,
        PLANTED,
        TUNER
    }

    @CommandLine.Parameters(description = "Any of ${COMPLETION-CANDIDATES}; all by default.")
    List<Check> checks = List.of(Check.values());

    @CommandLine.Option(names = "--trials", description = "For each rate; 300 on a GPU and 100 on a CPU by default.")
    int trials;

    @Override
    public Integer call() throws IOException, InterruptedException {
        try (Context cl = Context.create()) {
            Bench.print("On %s", cl.device());
            boolean gpu = cl.device().type().isGpu();
            int count = trials > 0 ? trials : gpu ? 300 : 100;
            for (Check check : checks) {
                switch (check) {
                    case REPEAT -> repeatability();
                    case SELF -> againstItself(cl, count);
                    case PLANTED -> planted(cl, count, gpu ? 0.02 : 0.15);
                    case TUNER -> TunerAccuracy.run(cl);
                }
            }
        }
        return 0;
    }

    private static Launch convolution(Context cl) {
        Convolution work = new Convolution(MeasureOnce.size(cl.device()));
        return work.launch(cl, cl.buffer(Type.FLOAT, (long) work.size * work.size));
    }

    /** Prints the mean of the first ten launches, and then the measured median. */
    public static void main(String[] arguments) {
        try (Context cl = Context.create()) {
            Launch launch = convolution(cl);
            double naive = IntStream.range(0, 10)
                    .mapToLong(
                            i -> cl.queue().submit(launch).timing().execution().toNanos())
                    .average()
                    .orElseThrow();
            System.out.println(naive + " "
                    + Benchmark.on(cl.queue()).measure(launch).medianNanos().value());
        }
    }

    private static void repeatability() throws IOException, InterruptedException {
        List<List<Double>> results = List.of(new ArrayList<>(), new ArrayList<>());
        for (int i = 0; i < JVMS; i++) {
            String[] nanos = ForkedJvm.of(Accuracy.class).run().lastLine().split(" ", -1);
            IntStream.range(0, 2).forEach(which -> results.get(which).add(Double.valueOf(nanos[which])));
        }
        Bench.print(
                "Over %d JVMs the mean of ten launches was %s, and the measured median %s.",
                JVMS, range(results.get(0)), range(results.get(1)));
    }

    private static String range(List<Double> nanos) {
        return "%s with a range of %.1f%%"
                .formatted(
                        Units.nanos(Bench.median(nanos)),
                        100 * (Collections.max(nanos) - Collections.min(nanos)) / Bench.median(nanos));
    }

    private static void againstItself(Context cl, int count) {
        Launch launch = convolution(cl);
        verdicts(
                "The convolution against itself",
                count,
                () -> Benchmark.on(cl.queue()).compare(launch, launch));
    }

    private static void planted(Context cl, int count, double share) {
        int rounds = 1000;
        long items = cl.device().computeUnits() * (cl.device().type().isGpu() ? 16_384L : 128L);
        Launch shorter = cl.build(Source.of(WORK))
                .kernel("work")
                .with(rounds, cl.buffer(Type.FLOAT, items))
                .over(items)
                .inGroupsOf(64);
        Launch longer = shorter.with("rounds", (int) Math.round(rounds * (1 + share)));
        verdicts(
                "A kernel against itself with %.0f%% more rounds".formatted(100 * share),
                count,
                () -> Benchmark.on(cl.queue()).compare(longer, shorter));
    }

    private static void verdicts(String title, int count, Supplier<Comparison> trial) {
        Map<Verdict, Integer> verdicts = new EnumMap<>(Verdict.class);
        List<Double> nanos = new ArrayList<>();
        List<Comparison> results = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            long start = System.nanoTime();
            results.add(trial.get());
            nanos.add((double) (System.nanoTime() - start));
            verdicts.merge(results.get(i).verdict(), 1, Integer::sum);
        }
        Bench.print(
                "%s (%s, median speed-up %.3f): %s; a verdict took %s, at most %s.",
                title,
                Units.time(results.get(0).measurements().get(0).median()),
                Bench.median(results.stream().map(Comparison::speedup).toList()),
                verdicts,
                Units.nanos(Bench.median(nanos)),
                Units.nanos(Collections.max(nanos)));
    }
}
