package dev.clockwise.profiling.benchmark;

import static dev.clockwise.profiling.internal.export.Table.Unit.DECIMAL;
import static dev.clockwise.profiling.internal.export.Table.Unit.TEXT;

import dev.clockwise.profiling.benchmark.Explanation.Conclusion;
import dev.clockwise.profiling.benchmark.Explanation.Facts;
import dev.clockwise.profiling.benchmark.Explanation.Limit;
import dev.clockwise.profiling.internal.export.Document;
import dev.clockwise.profiling.internal.export.Table;
import dev.clockwise.trace.Units;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Lays an explanation out for the exporters. */
final class ExplanationDocument {
    private ExplanationDocument() {}

    static Document of(Explanation why) {
        Measurement measurement = why.measurement();
        Conclusion conclusion = why.conclusion();
        String title = measurement.name() + " takes " + Units.time(measurement.median())
                + (why.limit() == Limit.CANNOT_TELL
                        ? "; Clockwise cannot tell what limits it"
                        : "; its limit is " + words(why.limit()) + " (" + words(conclusion.basis()) + ")");
        List<String> notes = new ArrayList<>();
        if (why.causes().stream().noneMatch(cause -> cause.evidence().equals(conclusion.evidence()))) {
            notes.add(conclusion.evidence());
        }
        why.causes().forEach(cause -> notes.add(cause.toString()));
        notes.add(
                why.bestSpeedup() > 1
                        ? "The best change with the same output makes it " + times(why.bestSpeedup()) + " as fast."
                        : "No change that was tried made it faster with the same output.");
        notes.add("Timed " + measurement.conditions() + ", on copies of its buffers. Low and high are the ends of a"
                + " speed-up's interval, of 95% or more.");
        measurement.caveats().forEach(caveat -> notes.add(caveat.toString()));
        Table leftOut = Table.of("Left out", why.leftOut())
                .column("experiment", TEXT, Ranking.Disqualified::name)
                .column("reason", TEXT, Ranking.Disqualified::reason)
                .build();
        return new Document(
                title,
                notes,
                null,
                List.of(),
                List.of(experiments(why), facts(why), leftOut),
                Results.of(measurement).charts(),
                null);
    }

    private static Table experiments(Explanation why) {
        return Table.of("Experiments", why.experiments())
                .column("experiment", TEXT, Experiment::name)
                .column("speed-up", DECIMAL, each -> each.speedup().value())
                .column("low", DECIMAL, each -> each.speedup().low())
                .column("high", DECIMAL, each -> each.speedup().high())
                .column("output", TEXT, each -> words(each.output()))
                .column("change", TEXT, each -> each.change().isEmpty() ? null : each.change())
                .column("first difference", TEXT, each -> each.difference().isEmpty() ? null : each.difference())
                .build();
    }

    private static Table facts(Explanation why) {
        Facts facts = why.facts();
        Map<String, String> rows = new LinkedHashMap<>();
        rows.put("range", facts.range());
        rows.put(
                "private memory",
                Units.bytes(facts.privateBytes()) + " for each work-item, as the driver states it"
                        + (facts.sourceRead()
                                ? "; " + Units.bytes(facts.privateArrayBytes()) + " of arrays in the source"
                                : ""));
        rows.put("local memory", Units.bytes(facts.localBytes()) + " for each group");
        rows.put(
                "registers",
                facts.registers() < 0 ? "the driver does not tell" : facts.registers() + " for each work-item");
        rows.put("spills", facts.spilledBytes() < 0 ? "the driver does not tell" : Units.bytes(facts.spilledBytes()));
        rows.put("atomics", !facts.sourceRead() ? "unknown" : facts.atomics() ? "yes" : "no");
        rows.put("doubles", !facts.sourceRead() ? "unknown" : facts.doubles() ? "yes" : "no");
        rows.put(
                "bytes moved",
                Units.bytes(why.measurement().bytes())
                        + (facts.bytesInferred() ? ", only inferred from the sizes of the buffers" : ", as stated"));
        rows.put(
                "bandwidth",
                String.format(
                        Locale.ROOT,
                        "%.2f GB/s, %s of the measured peak of %.1f GB/s",
                        why.measurement().gigabytesPerSecond(),
                        percent(why.shareOfPeak()),
                        facts.peakGigabytesPerSecond()));
        return Table.of("Facts", List.copyOf(rows.entrySet()))
                .column("fact", TEXT, Map.Entry::getKey)
                .column("value", TEXT, Map.Entry::getValue)
                .build();
    }

    static String words(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT).replace('_', ' ');
    }

    static String times(double factor) {
        return String.format(Locale.ROOT, factor < 10 ? "%.2f times" : "%.0f times", factor);
    }

    static String percent(double share) {
        return String.format(Locale.ROOT, share < 0.1 ? "%.1f%%" : "%.0f%%", 100 * share);
    }
}
