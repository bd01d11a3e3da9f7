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
 * What a {@link Tuner} found.
 *
 * @param measurement of the best, taken afresh after it was chosen, so that no lucky sample flatters it
 * @param finalists the last few, raced against each other
 * @param trials every configuration that ran, the fastest first
 * @param skipped those that did not build or launch, or computed something else
 * @param measuringNanos the time spent timing, apart from builds, first launches and output checks
 */
public record Tuning(
        Configuration best,
        Measurement measurement,
        Ranking finalists,
        List<Trial> trials,
        List<Ranking.Disqualified> skipped,
        long measuringNanos)
        implements Exportable {
    private static final String KIND = "tuning";

    /** A configuration's time when it was dropped or reached the final. Clear losers have few samples. */
    public record Trial(Configuration configuration, double medianNanos, int samples) {
        @Override
        public String toString() {
            return configuration + ": " + Units.nanos(medianNanos);
        }
    }

    public Tuning {
        trials = List.copyOf(trials);
        skipped = List.copyOf(skipped);
    }

    /** Reads a tuning that was written as JSON. */
    public static Tuning read(Path file) throws IOException {
        return Json.read(file, KIND, Tuning.class);
    }

    @Override
    public void write(Writer out, Format format) throws IOException {
        Exporters.write(out, format, KIND, this, () -> Results.withTrials(this, format));
    }

    @Override
    public String toString() {
        return Text.of(Results.of(this));
    }
}
