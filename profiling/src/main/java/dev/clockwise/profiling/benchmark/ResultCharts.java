package dev.clockwise.profiling.benchmark;

import static dev.clockwise.profiling.internal.export.Table.Unit.DECIMAL;
import static dev.clockwise.profiling.internal.export.Table.Unit.NANOS;
import static java.util.Objects.requireNonNull;

import dev.clockwise.profiling.internal.export.Chart;
import java.util.List;
import java.util.Locale;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** The charts of a result's page, and its words on what each interval is. */
final class ResultCharts {
    private static final String RACED =
            "the median of the ratios from interleaved rounds, with the sign test's interval."
                    + " That holds the true ratio with a confidence of at least 99%.";

    private static final String TIES =
            "Variants share a rank when they could not be shown to be slower than the first of"
                    + " that rank by more than the margin; the order within a tie means nothing.";

    private ResultCharts() {}

    static List<Chart> samples(Measurement measurement) {
        String caption = String.format(
                Locale.ROOT,
                "Shows %,d samples%s. Leaves out the first run and the warm-up.",
                measurement.samples().count(),
                measurement.batch() == 1 ? "" : ", each the average of " + measurement.batch() + " runs");
        return List.of(
                Chart.Histogram.of(measurement.name(), caption, measurement.samples()),
                new Chart.Series(
                        measurement.name() + " over time",
                        "Each point is the median of a stretch of the samples.",
                        measurement.trendNanos()));
    }

    static String medianInterval(List<Measurement> measurements) {
        String sources = measurements.stream()
                .map(each -> each.spreadBetweenProcesses().isPresent()
                        ? "how the medians of separate JVMs differ"
                        : each.runs().size() > 1
                                ? "how repeated measurements in one JVM differ"
                                : "how up to ten consecutive blocks of one JVM's samples differ")
                .distinct()
                .collect(Collectors.joining(", or "));
        return "Low and high are the ends of the median's 95% confidence interval, which comes from " + sources
                + ". It says how well the median is known. Spread says how much single samples vary:"
                + " their standard deviation, outliers aside, as a share of the median.";
    }

    /** The two of a race always have different names, and a saved baseline always has the same. */
    private static String speedupInterval(Comparison comparison) {
        List<Measurement> both = comparison.measurements();
        return both.getFirst().name().equals(both.getLast().name())
                ? "the ratio of two medians that were taken at different times. Its interval joins their 95% confidence"
                        + " intervals, and does not cover what changed on the machine in between."
                : RACED;
    }

    static Chart speedup(Comparison comparison) {
        String margin = String.format(Locale.ROOT, "the shaded margin of %.1f%%", 100 * comparison.margin());
        String verdict = switch (comparison.verdict()) {
            case SAME -> "A tie: the whole interval lies within " + margin;
            case INCONCLUSIVE -> "Undecided: neither a difference beyond " + margin + " nor a tie was shown";
            case FASTER -> "Faster: the whole interval is above 1, and the speed-up is beyond " + margin;
            case SLOWER -> "Slower: the whole interval is below 1, and the speed-up is beyond " + margin;
        };
        Chart.Range range = range(comparison.measurements().getLast().name(), comparison.interval(), true);
        return new Chart.Ranges(
                "Speed-up",
                "The dot is the baseline's time over the candidate's: " + speedupInterval(comparison),
                DECIMAL,
                comparison.margin(),
                List.of(new Chart.Group(verdict, List.of(range))));
    }

    static Chart speeds(String title, Ranking ranking) {
        List<Chart.Group> ranks = ranking.entries().stream()
                .collect(Collectors.groupingBy(Ranking.Entry::rank, TreeMap::new, Collectors.toList()))
                .values()
                .stream()
                .map(tied -> new Chart.Group(
                        "Rank " + tied.getFirst().rank() + (tied.size() > 1 ? ": a tie of " + tied.size() : ""),
                        tied.stream()
                                .map(entry -> range(entry.measurement().name(), entry.speed(), entry.rank() == 1))
                                .toList()))
                .toList();
        return new Chart.Ranges(
                title, "A dot is the speed as a multiple of the first's: " + RACED + " " + TIES, DECIMAL, 0, ranks);
    }

    static List<Chart> parameters(List<ParameterEffect> effects, Configuration best) {
        List<ParameterEffect> leading = ParameterEffect.leading(effects);
        List<Chart.Range> alone = effects.stream()
                .filter(effect -> effect.alone() != null)
                .map(effect -> range(effect.name(), requireNonNull(effect.alone()), leading.contains(effect)))
                .toList();
        Chart sizes = new Chart.Ranges(
                "Which parameter matters",
                "Among configurations that differ in one parameter alone, how many times as long the slowest takes as the"
                        + " fastest. The dot is the median of all such sets, and the line spans their middle half."
                        + " Noise alone puts a dot a little above 1.",
                DECIMAL,
                0,
                List.of(new Chart.Group("", alone)));
        Chart values = new Chart.Ranges(
                "Time by parameter",
                "A line runs from the fastest to the slowest configuration that has the value, and the dot is their median."
                        + " The best configuration's values are in bold.",
                NANOS,
                0,
                effects.stream().map(effect -> values(effect, best)).toList());
        return effects.isEmpty() ? List.of() : alone.isEmpty() ? List.of(values) : List.of(sizes, values);
    }

    private static Chart.Group values(ParameterEffect effect, Configuration best) {
        return new Chart.Group(
                String.format(
                        Locale.ROOT,
                        "%s: with the rest tuned, its worst value takes %.2f times as long as its best",
                        effect.name(),
                        effect.whenTuned()),
                effect.times().entrySet().stream()
                        .map(value -> range(
                                effect.name() + "=" + value.getKey(),
                                value.getValue(),
                                value.getKey() == best.get(effect.name())))
                        .toList());
    }

    private static Chart.Range range(String label, Estimate estimate, boolean leads) {
        return new Chart.Range(label, estimate.value(), estimate.low(), estimate.high(), leads);
    }
}
