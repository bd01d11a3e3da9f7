package dev.clockwise.profiling.benchmark;

import dev.clockwise.profiling.internal.export.Exporters;
import dev.clockwise.profiling.internal.export.Json;
import dev.clockwise.profiling.internal.export.Text;
import dev.clockwise.profiling.model.Exportable;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Path;
import java.util.List;

/**
 * How a candidate stands to a baseline.
 *
 * @param measurements the baseline's, then the candidate's unless it was disqualified
 * @param interval the speed-up with its interval, or NaN if the candidate was disqualified
 * @param margin the difference within which the two count as the same
 * @param disqualified the candidate, if it computes something else
 */
public record Comparison(
        List<Measurement> measurements, Estimate interval, double margin, List<Ranking.Disqualified> disqualified)
        implements Exportable {
    private static final String KIND = "comparison";

    public Comparison {
        measurements = List.copyOf(measurements);
        disqualified = List.copyOf(disqualified);
        if (measurements.isEmpty() || measurements.size() + disqualified.size() != 2) {
            throw new IllegalArgumentException("a comparison has a baseline and a candidate");
        }
    }

    /** Reads a comparison that was written as JSON. */
    public static Comparison read(Path file) throws IOException {
        return Json.read(file, KIND, Comparison.class);
    }

    /** Returns the baseline's time over the candidate's: above 1 if the candidate is faster. */
    public double speedup() {
        return interval.value();
    }

    /** Returns the verdict on the candidate. */
    public Verdict verdict() {
        return Verdict.of(interval, margin);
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
