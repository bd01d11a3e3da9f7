package dev.clockwise.profiling.benchmark;

import dev.clockwise.profiling.internal.export.Exporters;
import dev.clockwise.profiling.internal.export.Json;
import dev.clockwise.profiling.internal.export.Text;
import dev.clockwise.profiling.model.Exportable;
import dev.clockwise.trace.Units;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Path;
import java.util.List;

/**
 * Variants in order of speed.
 *
 * @param entries the fastest first
 * @param disqualified those that compute something else than the first variant given
 */
public record Ranking(List<Entry> entries, List<Disqualified> disqualified) implements Exportable {
    private static final String KIND = "ranking";

    /**
     * One variant's place.
     *
     * @param rank from 1; variants that could not be told apart share theirs
     * @param speed its speed-up over the fastest, which is at most 1
     * @param verdict how it stands to the fastest
     */
    public record Entry(int rank, Measurement measurement, Estimate speed, Verdict verdict) {
        @Override
        public String toString() {
            return rank + ". " + measurement.name() + ": " + Units.time(measurement.median());
        }
    }

    /** A variant that takes no part, and why. */
    public record Disqualified(String name, String reason) {
        @Override
        public String toString() {
            return name + ": " + reason;
        }
    }

    public Ranking {
        entries = List.copyOf(entries);
        disqualified = List.copyOf(disqualified);
        if (entries.isEmpty()) {
            throw new IllegalArgumentException("a ranking has at least one entry");
        }
    }

    /** Reads a ranking that was written as JSON. */
    public static Ranking read(Path file) throws IOException {
        return Json.read(file, KIND, Ranking.class);
    }

    /** Returns the names of all that share the first rank. */
    public List<String> winners() {
        return entries.stream()
                .filter(entry -> entry.rank == 1)
                .map(entry -> entry.measurement.name())
                .toList();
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
