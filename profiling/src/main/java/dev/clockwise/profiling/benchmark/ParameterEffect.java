package dev.clockwise.profiling.benchmark;

import java.util.Comparator;
import java.util.DoubleSummaryStatistics;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.statistics.descriptive.Quantile;
import org.jspecify.annotations.Nullable;

/**
 * What one parameter of a tuning does to the time.
 *
 * @param alone the slowest time over the fastest among configurations that differ in nothing else: the median of all such sets, with
 *     its quartiles. Comparing like with like keeps a constraint from lending it the effect of another. Null if there is no such set.
 * @param times for each value, the median of its configurations, with the fastest and the slowest
 */
record ParameterEffect(String name, @Nullable Estimate alone, SortedMap<Integer, Estimate> times) {
    /** Configurations that were dropped early have few samples, so a smaller ratio may be noise. */
    private static final double NOTICEABLE = 1.1;

    /** Returns the effects of the parameters that took several values, the largest first. */
    static List<ParameterEffect> of(List<Tuning.Trial> trials) {
        return names(trials).stream()
                .map(name -> of(name, trials))
                .filter(effect -> effect.times.size() > 1)
                .sorted(Comparator.comparingDouble(ParameterEffect::size).reversed())
                .toList();
    }

    static List<String> names(List<Tuning.Trial> trials) {
        return trials.stream()
                .limit(1)
                .map(Tuning.Trial::configuration)
                .flatMap(first -> Stream.concat(first.defines().keySet().stream(), first.others().keySet().stream()))
                .toList();
    }

    private static ParameterEffect of(String name, List<Tuning.Trial> trials) {
        List<String> others =
                names(trials).stream().filter(other -> !other.equals(name)).toList();
        Map<List<Integer>, DoubleSummaryStatistics> alike = new HashMap<>();
        for (Tuning.Trial trial : trials) {
            alike.computeIfAbsent(
                            others.stream().map(trial.configuration()::get).toList(),
                            _ -> new DoubleSummaryStatistics())
                    .accept(trial.medianNanos());
        }
        double[] ratios = alike.values().stream()
                .filter(set -> set.getCount() > 1 && set.getMin() > 0)
                .mapToDouble(set -> set.getMax() / set.getMin())
                .toArray();
        SortedMap<Integer, Estimate> times = new TreeMap<>();
        trials.stream()
                .collect(Collectors.groupingBy(
                        trial -> trial.configuration().get(name),
                        Collectors.mapping(Tuning.Trial::medianNanos, Collectors.toList())))
                .forEach((value, nanos) -> times.put(value, medianBetween(0, 1, Statistics.toArray(nanos))));
        return new ParameterEffect(name, ratios.length == 0 ? null : medianBetween(0.25, 0.75, ratios), times);
    }

    private static Estimate medianBetween(double low, double high, double[] values) {
        double[] quantiles = Quantile.withDefaults().evaluate(values, 0.5, low, high);
        return new Estimate(quantiles[0], quantiles[1], quantiles[2]);
    }

    private double size() {
        return alone == null ? 0 : alone.value();
    }

    /** Returns how many times as slow the worst value is as the best, each with the other parameters that suit it. */
    double whenTuned() {
        DoubleSummaryStatistics fastest =
                times.values().stream().mapToDouble(Estimate::low).summaryStatistics();
        return fastest.getMin() > 0 ? fastest.getMax() / fastest.getMin() : 1;
    }

    /** Says which of some effects, in the order of {@link #of}, matter. */
    static List<String> conclusions(List<ParameterEffect> effects) {
        if (effects.isEmpty()) {
            return List.of();
        }
        double largest = effects.getFirst().size();
        List<ParameterEffect> leading = leading(effects);
        List<ParameterEffect> coupled =
                effects.stream().filter(effect -> effect.alone == null).toList();
        ParameterEffect costliest = effects.stream()
                .max(Comparator.comparingDouble(ParameterEffect::whenTuned))
                .orElseThrow();

        Stream.Builder<String> sentences = Stream.builder();
        if (leading.size() == 1) {
            sentences.add(String.format(
                    Locale.ROOT,
                    "%s matters most: changing it alone typically changes the time %.2f-fold.",
                    listed(leading),
                    largest));
        } else if (!leading.isEmpty()) {
            sentences.add(String.format(
                    Locale.ROOT,
                    "%s matter most: changing one alone typically changes the time %.2f- to %.2f-fold.",
                    listed(leading),
                    leading.getLast().size(),
                    largest));
        } else if (coupled.isEmpty()) {
            sentences.add(String.format(
                    Locale.ROOT,
                    "No parameter stands out: changing one alone typically changes the time by under %.0f%%.",
                    100 * (NOTICEABLE - 1)));
        }
        if (!coupled.isEmpty()) {
            sentences.add(listed(coupled) + " never changed alone, so no effect can be put down to "
                    + (coupled.size() == 1 ? "it." : "one of them."));
        }
        if (costliest.whenTuned() >= NOTICEABLE && !leading.contains(costliest) && !coupled.contains(costliest)) {
            sentences.add(String.format(
                    Locale.ROOT,
                    "With the rest tuned, a wrong %s costs most: up to %.2f times the time.",
                    costliest.name,
                    costliest.whenTuned()));
        }
        return sentences.build().toList();
    }

    /** Returns the largest effect if it is noticeable, and those that come within a tenth of what it adds. */
    static List<ParameterEffect> leading(List<ParameterEffect> effects) {
        double largest =
                effects.stream().mapToDouble(ParameterEffect::size).max().orElse(0);
        return effects.stream()
                .filter(effect -> effect.size() >= NOTICEABLE && (effect.size() - 1) * NOTICEABLE >= largest - 1)
                .toList();
    }

    private static String listed(List<ParameterEffect> effects) {
        List<String> names = effects.stream().map(ParameterEffect::name).toList();
        return names.size() == 1
                ? names.getFirst()
                : String.join(", ", names.subList(0, names.size() - 1)) + " and " + names.getLast();
    }
}
