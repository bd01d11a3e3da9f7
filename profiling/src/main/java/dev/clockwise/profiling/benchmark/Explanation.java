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
 * Why a launch takes as long as it does.
 *
 * @param measurement of the launch as it is, on copies of its buffers
 * @param causes what slows it: those that were measured, the costliest first, and then those that are suspected
 * @param leftOut the experiments that were not made, and why
 */
public record Explanation(
        Measurement measurement,
        Conclusion conclusion,
        List<Cause> causes,
        Facts facts,
        List<Experiment> experiments,
        List<Ranking.Disqualified> leftOut)
        implements Exportable {
    private static final String KIND = "explanation";

    /** What keeps a kernel from being faster. */
    public enum Limit {
        /** It moves its data about as fast as the device can. */
        MEMORY_BANDWIDTH,
        /** It reaches memory in an order, or keeps private data in a place, that the device is slow at. */
        MEMORY_ACCESS,
        ATOMICS,
        ARITHMETIC,
        /** Its range or its groups leave much of the device idle. */
        PARALLELISM,
        /** A kernel that does nothing takes nearly as long. */
        LAUNCH_OVERHEAD,
        CANNOT_TELL
    }

    /** How sure a statement is. */
    public enum Basis {
        /** An experiment showed it. */
        MEASURED,
        /** It is inferred from the source, the sizes or what the driver states. */
        SUSPECTED
    }

    /** The limit that the kernel is at, and a sentence on how that is known. */
    public record Conclusion(Limit limit, Basis basis, String evidence) {}

    /**
     * What is known of the launch without varying it.
     *
     * @param range its range and groups
     * @param privateBytes for each work-item, as the driver states it
     * @param privateArrayBytes for each work-item, as the source declares it
     * @param localBytes for each group
     * @param registers for each work-item, or -1 if the driver does not tell
     * @param spilledBytes of registers that a work-item stores in memory, or -1 if the driver does not tell
     * @param sourceRead false if the source could not be followed, so that arrays, atomics and doubles are unknown
     * @param bytesInferred whether the measurement's bytes are inferred from the sizes of the buffers, and were not stated
     * @param peakGigabytesPerSecond the best that a plain copy kernel reached in the same rounds
     */
    public record Facts(
            String range,
            long privateBytes,
            long privateArrayBytes,
            long localBytes,
            int registers,
            long spilledBytes,
            boolean sourceRead,
            boolean atomics,
            boolean doubles,
            boolean bytesInferred,
            double peakGigabytesPerSecond) {}

    public Explanation {
        causes = List.copyOf(causes);
        experiments = List.copyOf(experiments);
        leftOut = List.copyOf(leftOut);
    }

    /** Reads an explanation that was written as JSON. */
    public static Explanation read(Path file) throws IOException {
        return Json.read(file, KIND, Explanation.class);
    }

    /** Returns the limit that the kernel is at, or {@link Limit#CANNOT_TELL}. */
    public Limit limit() {
        return conclusion.limit;
    }

    /** Returns the largest speed-up that a change was measured to give with the same output, or 1 if none helped. */
    public double bestSpeedup() {
        return experiments.stream()
                .filter(Experiment::helps)
                .mapToDouble(experiment -> experiment.speedup().value())
                .max()
                .orElse(1);
    }

    /** Returns the kernel's bytes a second over those of a plain copy on the same device. */
    public double shareOfPeak() {
        return measurement.gigabytesPerSecond() / facts.peakGigabytesPerSecond;
    }

    @Override
    public void write(Writer out, Format format) throws IOException {
        Exporters.write(out, format, KIND, this, () -> ExplanationDocument.of(this));
    }

    @Override
    public String toString() {
        return Text.of(ExplanationDocument.of(this));
    }
}
