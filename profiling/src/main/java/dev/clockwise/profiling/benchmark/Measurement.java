package dev.clockwise.profiling.benchmark;

import dev.clockwise.profiling.internal.export.Exporters;
import dev.clockwise.profiling.internal.export.Json;
import dev.clockwise.profiling.internal.export.Text;
import dev.clockwise.profiling.model.Exportable;
import dev.clockwise.profiling.model.Stats;
import dev.clockwise.trace.Units;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.OptionalDouble;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.Collectors;

/**
 * How long a command takes, by one JVM or by several {@linkplain #combine together}.
 *
 * @param batch how many runs each sample is the average of; above 1 it includes the gaps between them
 * @param medianNanos the median with its 95% interval
 * @param samples all but the first run and the warm-up
 * @param firstExecutionNanos the first run by the device's clock
 * @param firstWallNanos the first run by the host's clock, with the driver's preparation
 * @param items how many one run handles, or 0
 * @param bytes how many one run moves, or 0
 * @param runs one for each measurement that went into this
 * @param trendNanos the medians of up to 100 consecutive stretches of the samples
 */
public record Measurement(
        String name,
        String device,
        String platform,
        String driverVersion,
        Mode mode,
        int batch,
        Estimate medianNanos,
        Stats samples,
        long firstExecutionNanos,
        long firstWallNanos,
        Stop stop,
        List<Caveat> caveats,
        long items,
        long bytes,
        List<Run> runs,
        List<Double> trendNanos)
        implements Exportable {
    static final String PROCESS = UUID.randomUUID().toString();

    private static final String KIND = "measurement";
    /** Separate processes differ by more than one process's interval shows. */
    private static final double REGRESSION_MARGIN = 0.05;

    /** Why sampling ended. */
    public enum Stop {
        PRECISION_REACHED,
        VERDICT_REACHED,
        BUDGET_SPENT
    }

    /**
     * One JVM's result.
     *
     * @param process the same for results of one JVM
     * @param spread the standard deviation of its samples, outliers aside, as a share of the median
     */
    public record Run(String process, double medianNanos, double spread) {
        @Override
        public String toString() {
            return String.format(Locale.ROOT, "%s, spread %.1f%%", Units.nanos(medianNanos), 100 * spread);
        }
    }

    public Measurement {
        caveats = List.copyOf(caveats);
        runs = List.copyOf(runs);
        trendNanos = List.copyOf(trendNanos);
        if (runs.isEmpty() || !(medianNanos.value() > 0)) {
            throw new IllegalArgumentException("a measurement needs a run and a positive median");
        }
    }

    /**
     * Reads a measurement that was written as JSON.
     *
     * @throws IOException saying what is wrong, if the file is damaged, is something else or is from a newer release
     */
    public static Measurement read(Path file) throws IOException {
        return Json.read(file, KIND, Measurement.class);
    }

    /**
     * Combines measurements of one command. The median is that of the processes' medians, and its interval comes from how those differ.
     *
     * @throws IllegalArgumentException if their names, devices or modes differ
     */
    public static Measurement combine(List<Measurement> parts) {
        if (parts.stream().map(Measurement::name).distinct().count() != 1) {
            throw new IllegalArgumentException("Combining takes measurements of one name, not "
                    + parts.stream().map(Measurement::name).toList());
        }
        Measurement first = parts.get(0);
        parts.forEach(first::requireComparable);
        List<Run> runs = parts.stream().flatMap(part -> part.runs.stream()).toList();
        double[] processes = processMedians(runs);
        double[] medians = processes.length > 1
                ? processes
                : runs.stream().mapToDouble(Run::medianNanos).toArray();
        return new Measurement(
                first.name,
                first.device,
                first.platform,
                first.driverVersion,
                first.mode,
                first.batch,
                parts.size() == 1 ? first.medianNanos : Statistics.medianOfIndependent(medians),
                parts.stream().map(Measurement::samples).reduce(Stats::plus).orElseThrow(),
                Math.round(Statistics.median(parts.stream()
                        .mapToDouble(Measurement::firstExecutionNanos)
                        .toArray())),
                Math.round(Statistics.median(
                        parts.stream().mapToDouble(Measurement::firstWallNanos).toArray())),
                parts.stream()
                        .map(Measurement::stop)
                        .max(Comparator.naturalOrder())
                        .orElseThrow(),
                List.copyOf(parts.stream()
                        .flatMap(part -> part.caveats.stream())
                        .collect(Collectors.toMap(Caveat::kind, caveat -> caveat, (a, b) -> a, TreeMap::new))
                        .values()),
                first.items,
                first.bytes,
                runs,
                Arrays.stream(Statistics.blockMedians(
                                parts.stream()
                                        .flatMap(part -> part.trendNanos.stream())
                                        .mapToDouble(t -> t)
                                        .toArray(),
                                100))
                        .boxed()
                        .toList());
    }

    private static double[] processMedians(List<Run> runs) {
        return runs.stream().collect(Collectors.groupingBy(Run::process)).values().stream()
                .mapToDouble(own -> Statistics.median(
                        own.stream().mapToDouble(Run::medianNanos).toArray()))
                .toArray();
    }

    /** Returns the median. */
    public Duration median() {
        return Duration.ofNanos(Math.round(medianNanos.value()));
    }

    /** Returns the lower end of the median's 95% interval. */
    public Duration low() {
        return Duration.ofNanos(Math.round(medianNanos.low()));
    }

    /** Returns the upper end of the median's 95% interval. */
    public Duration high() {
        return Duration.ofNanos(Math.round(medianNanos.high()));
    }

    /** Returns {@link #items} over the median, or 0 if none were stated. */
    public double itemsPerSecond() {
        return items * 1e9 / medianNanos.value();
    }

    /** Returns {@link #bytes} over the median in 10^9 a second, or 0 if none were stated. */
    public double gigabytesPerSecond() {
        return bytes / medianNanos.value();
    }

    /** Returns the standard deviation of the samples of one process, outliers aside, as a share of the median. */
    public double spreadWithinProcess() {
        return Statistics.median(runs.stream().mapToDouble(Run::spread).toArray());
    }

    /** Returns the standard deviation of the processes' medians as a share of the median, if there were several. */
    public OptionalDouble spreadBetweenProcesses() {
        double[] medians = processMedians(runs);
        return medians.length < 2 ? OptionalDouble.empty() : OptionalDouble.of(Statistics.logDeviation(medians));
    }

    /** Checks for a regression, as {@link #against(Measurement, double)} does, with a margin of 5%. */
    public Comparison against(Measurement baseline) {
        return against(baseline, REGRESSION_MARGIN);
    }

    /**
     * Compares this with a saved baseline; {@link Verdict#SLOWER} is a regression. The two were not interleaved, so set the margin above
     * what separate processes differ by, or use a combined baseline.
     *
     * @throws IllegalArgumentException if the baseline is of another name, device or mode
     */
    public Comparison against(Measurement baseline, double margin) {
        baseline.requireComparable(this);
        if (!name.equals(baseline.name)) {
            throw new IllegalArgumentException("The baseline is of " + baseline.name + ", not of " + name
                    + "; to compare them anyway, measure under that name");
        }
        Estimate before = baseline.medianNanos;
        double ratio = before.value() / medianNanos.value();
        // A single process is itself one draw from the spread that the baseline's processes show.
        double unseen = spreadBetweenProcesses().isPresent()
                ? 0
                : 2 * baseline.spreadBetweenProcesses().orElse(0);
        double factor = Math.exp(Math.hypot(
                unseen,
                Math.hypot(
                        Math.log(before.high() / before.value()), Math.log(medianNanos.high() / medianNanos.value()))));
        return new Comparison(
                List.of(baseline, this),
                new Estimate(ratio, ratio / factor, ratio * factor),
                Benchmark.requireShare("margin", margin),
                List.of());
    }

    private void requireComparable(Measurement other) {
        if (!device.equals(other.device) || !platform.equals(other.platform) || mode != other.mode) {
            throw new IllegalArgumentException("A measurement " + conditions() + " says nothing of one "
                    + other.conditions() + "; measure again here");
        }
    }

    String conditions() {
        return mode + " on " + device + " (" + platform + ")";
    }

    @Override
    public void write(Writer out, Format format) throws IOException {
        Exporters.write(out, format, KIND, this, () -> Results.of(this));
    }

    @Override
    public String toString() {
        return Text.of(Results.of(this));
    }
}
