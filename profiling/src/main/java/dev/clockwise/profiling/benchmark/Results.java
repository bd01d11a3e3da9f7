package dev.clockwise.profiling.benchmark;

import static dev.clockwise.profiling.internal.export.Table.Unit.COUNT;
import static dev.clockwise.profiling.internal.export.Table.Unit.DECIMAL;
import static dev.clockwise.profiling.internal.export.Table.Unit.NANOS;
import static dev.clockwise.profiling.internal.export.Table.Unit.SHARE;
import static dev.clockwise.profiling.internal.export.Table.Unit.TEXT;

import dev.clockwise.profiling.internal.export.Chart;
import dev.clockwise.profiling.internal.export.Document;
import dev.clockwise.profiling.internal.export.Table;
import dev.clockwise.profiling.model.Exportable;
import dev.clockwise.trace.Units;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Lays results out for the exporters. */
final class Results {
    private static final int MAX_SKIPPED_SHOWN = 10;

    private Results() {}

    static Document of(Measurement measurement) {
        String title = String.format(
                Locale.ROOT,
                "%s: %s ± %.1f%%",
                measurement.name(),
                Units.time(measurement.median()),
                100 * measurement.medianNanos().relativeError());
        return document(title, List.of(measurement), List.of(), List.of(), 0);
    }

    static Document of(Comparison comparison) {
        List<Measurement> both = comparison.measurements();
        String title = both.size() == 1
                ? comparison.disqualified().get(0).name() + " is disqualified"
                : both.get(1).name() + " against " + both.get(0).name() + ": " + comparison.verdict() + ", speed-up "
                        + comparison.interval();
        Table verdict = Table.of("Verdict", List.of(comparison))
                .caption(
                        both.size() == 1 ? "" : "Low and high are the ends of the speed-up's interval, as drawn above.")
                .column("baseline", TEXT, c -> both.get(0).name())
                .column(
                        "candidate",
                        TEXT,
                        c -> both.size() == 1
                                ? c.disqualified().get(0).name()
                                : both.get(1).name())
                .column("verdict", TEXT, c -> c.verdict().name())
                .column("speed-up", DECIMAL, c -> both.size() == 1 ? null : c.speedup())
                .column(
                        "low",
                        DECIMAL,
                        c -> both.size() == 1 ? null : c.interval().low())
                .column(
                        "high",
                        DECIMAL,
                        c -> both.size() == 1 ? null : c.interval().high())
                .column("baseline median", NANOS, c -> both.get(0).medianNanos().value())
                .column(
                        "candidate median",
                        NANOS,
                        c -> both.size() == 1 ? null : both.get(1).medianNanos().value())
                .build();
        List<Chart> charts = both.size() == 1 ? List.of() : List.of(ResultCharts.speedup(comparison));
        return opening(List.of(), charts, document(title, both, List.of(verdict), comparison.disqualified(), 1));
    }

    static Document of(Ranking ranking) {
        Document document = document(
                "Fastest: " + String.join(", tied with ", ranking.winners()),
                measurements(ranking),
                List.of(ranks(ranking)),
                ranking.disqualified(),
                Integer.MAX_VALUE);
        return opening(List.of(), List.of(ResultCharts.speeds("Speed and ties", ranking)), document);
    }

    static Document of(Tuning tuning) {
        return of(tuning, List.of(), MAX_SKIPPED_SHOWN);
    }

    /** The whole search, which is too long to print but belongs in a file. */
    static Document withTrials(Tuning tuning, Exportable.Format format) {
        Table.Builder<Tuning.Trial> trials = Table.of("Configurations", tuning.trials())
                .caption("Clear losers were dropped early, so their medians are of few samples and have no interval."
                        + " The final was a race of its own, and its order may differ.");
        // Scripts read a CSV, so its columns are the same for every tuning.
        boolean csv = format == Exportable.Format.CSV;
        if (csv) {
            trials.column("configuration", TEXT, trial -> trial.configuration().toString());
        } else {
            ParameterEffect.names(tuning.trials())
                    .forEach(name -> trials.column(
                            name, COUNT, trial -> trial.configuration().get(name)));
        }
        trials.column("median", NANOS, Tuning.Trial::medianNanos).column("samples", COUNT, Tuning.Trial::samples);
        if (!csv) {
            trials.column("in the final", TEXT, trial -> standing(trial.configuration(), tuning));
        }
        return of(tuning, List.of(trials.build()), Integer.MAX_VALUE);
    }

    private static @Nullable String standing(Configuration configuration, Tuning tuning) {
        String name = configuration.toString();
        return tuning.finalists().entries().stream()
                .filter(entry -> entry.measurement().name().equals(name))
                .map(entry -> configuration.equals(tuning.best())
                        ? "best"
                        : entry.rank() == 1 ? "tied with the best" : "rank " + entry.rank())
                .findFirst()
                .orElse(null);
    }

    private static Document of(Tuning tuning, List<Table> trials, int skippedShown) {
        String title = "Best of " + tuning.trials().size() + " configurations that work ("
                + tuning.skipped().size() + " left out), measured afresh: " + tuning.best() + ", "
                + Units.time(tuning.measurement().median());
        List<ParameterEffect> effects = ParameterEffect.of(tuning.trials());
        List<String> notes = new ArrayList<>(ParameterEffect.conclusions(effects));
        List<String> winners = tuning.finalists().winners();
        if (winners.size() > 1) {
            notes.add("The best is tied with " + String.join(", and with ", winners.subList(1, winners.size())) + ".");
        }
        Document document = document(
                title,
                List.of(tuning.measurement()),
                joined(trials, List.of(ranks(tuning.finalists()))),
                tuning.skipped(),
                skippedShown);
        List<Chart> charts = joined(
                ResultCharts.parameters(effects, tuning.best()),
                List.of(ResultCharts.speeds("The final", tuning.finalists())));
        return opening(notes, charts, document);
    }

    /** Returns the document with more notes and charts before its own. */
    private static Document opening(List<String> notes, List<Chart> charts, Document rest) {
        return new Document(
                rest.title(),
                joined(notes, rest.notes()),
                null,
                List.of(),
                rest.tables(),
                joined(charts, rest.charts()),
                null);
    }

    private static <T> List<T> joined(List<T> first, List<T> second) {
        return Stream.concat(first.stream(), second.stream()).toList();
    }

    private static List<Measurement> measurements(Ranking ranking) {
        return ranking.entries().stream().map(Ranking.Entry::measurement).toList();
    }

    private static Table ranks(Ranking ranking) {
        Map<Integer, Long> sharing =
                ranking.entries().stream().collect(Collectors.groupingBy(Ranking.Entry::rank, Collectors.counting()));
        return Table.of("Ranking", ranking.entries())
                .caption(
                        "Speed is a multiple of the first's. Low and high are the ends of its interval, as drawn above.")
                .column(
                        "rank",
                        TEXT,
                        entry -> entry.rank() + (sharing.getOrDefault(entry.rank(), 0L) > 1 ? " (tie)" : ""))
                .nameColumn("variant", entry -> entry.measurement().name())
                .column(
                        "median",
                        NANOS,
                        entry -> entry.measurement().medianNanos().value())
                .column("speed", DECIMAL, entry -> entry.speed().value())
                .column("low", DECIMAL, entry -> entry.speed().low())
                .column("high", DECIMAL, entry -> entry.speed().high())
                .column(
                        "against the first",
                        TEXT,
                        entry -> entry.equals(ranking.entries().get(0))
                                ? null
                                : entry.verdict().name())
                .build();
    }

    private static Document document(
            String title,
            List<Measurement> measurements,
            List<Table> leading,
            List<Ranking.Disqualified> left,
            int shown) {
        Measurement first = measurements.get(0);
        List<String> notes = new ArrayList<>(List.of("Timed " + first.conditions() + "; "
                + first.stop().name().toLowerCase(Locale.ROOT).replace('_', ' ') + "."));
        List<Chart> charts = new ArrayList<>();
        for (Measurement each : measurements) {
            each.caveats().forEach(caveat -> notes.add(each.name() + ": " + caveat));
            if (!each.driverVersion().equals(first.driverVersion())) {
                notes.add("The driver has changed from " + first.driverVersion() + " to " + each.driverVersion() + ".");
            }
            charts.addAll(ResultCharts.samples(each));
        }
        if (left.size() > shown) {
            notes.add(left.size() + " were left out, of which the first " + shown + " are shown.");
        }
        Table skipped = Table.of("Left out", left.stream().limit(shown).toList())
                .column("variant", TEXT, Ranking.Disqualified::name)
                .column("reason", TEXT, Ranking.Disqualified::reason)
                .build();
        return new Document(
                title, notes, null, List.of(), joined(leading, List.of(times(measurements), skipped)), charts, null);
    }

    private static Table times(List<Measurement> measurements) {
        return Table.of("Times", measurements)
                .caption(ResultCharts.medianInterval(measurements))
                .column("variant", TEXT, Measurement::name)
                .column("median", NANOS, m -> m.medianNanos().value())
                .column("low", NANOS, m -> m.medianNanos().low())
                .column("high", NANOS, m -> m.medianNanos().high())
                .column("min", NANOS, m -> m.samples().min())
                .column("mean", NANOS, m -> m.samples().mean())
                .column("max", NANOS, m -> m.samples().max())
                .column("samples", COUNT, m -> m.samples().count())
                .column("batch", COUNT, m -> m.batch() == 1 ? null : m.batch())
                .column("spread", SHARE, Measurement::spreadWithinProcess)
                .column(
                        "between JVMs",
                        SHARE,
                        m -> m.spreadBetweenProcesses().isEmpty()
                                ? null
                                : m.spreadBetweenProcesses().getAsDouble())
                .column("first run", NANOS, Measurement::firstWallNanos)
                .column("GB/s", DECIMAL, m -> m.bytes() == 0 ? null : m.gigabytesPerSecond())
                .column("M items/s", DECIMAL, m -> m.items() == 0 ? null : m.itemsPerSecond() / 1e6)
                .build();
    }
}
