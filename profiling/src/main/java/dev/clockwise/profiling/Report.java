package dev.clockwise.profiling;

import com.google.errorprone.annotations.CheckReturnValue;
import dev.clockwise.profiling.internal.diagnosis.Diagnosis;
import dev.clockwise.profiling.internal.diagnosis.Summary;
import dev.clockwise.profiling.internal.export.Document;
import dev.clockwise.profiling.internal.export.Exporters;
import dev.clockwise.profiling.internal.export.Json;
import dev.clockwise.profiling.internal.export.ProfileDocument;
import dev.clockwise.profiling.internal.export.Text;
import dev.clockwise.profiling.model.CommandStats;
import dev.clockwise.profiling.model.DeviceUse;
import dev.clockwise.profiling.model.Exportable;
import dev.clockwise.profiling.model.Finding;
import dev.clockwise.profiling.model.HostStats;
import dev.clockwise.profiling.model.Overlap;
import dev.clockwise.profiling.model.Profile;
import dev.clockwise.profiling.model.ThreadAccount;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;

/** What a profiler measured, and what it makes of that. Immutable; its {@code toString} is the findings and tables as text. */
public final class Report implements Exportable {
    private static final String KIND = "report";

    private final Profile profile;

    private Report(Profile profile) {
        this.profile = profile;
    }

    /** Returns the report on a profile. */
    public static Report of(Profile profile) {
        return new Report(profile);
    }

    /**
     * Reads a report that was written as JSON, by this or an earlier release.
     *
     * @throws IOException saying what is wrong, if the file is damaged, is no report or is from a newer release
     */
    public static Report read(Path file) throws IOException {
        return new Report(Json.read(file, KIND, Profile.class));
    }

    /** Returns the report on this run followed by another, perhaps of another JVM. */
    @CheckReturnValue
    public Report plus(Report other) {
        return new Report(profile.plus(other.profile));
    }

    /** Returns one sentence on where the time went. */
    public String summary() {
        return Summary.of(profile);
    }

    /** Returns the causes of lost time, the costliest first. A healthy program has none. */
    public List<Finding> findings() {
        return Diagnosis.of(profile);
    }

    /**
     * Returns the commands with a label or kernel name, on all queues together.
     *
     * @throws IllegalArgumentException listing the known names, if there are none
     */
    public CommandStats command(String name) {
        return named("command", name, commands(), CommandStats::name).stream()
                .reduce(CommandStats::plus)
                .orElseThrow();
    }

    /** Returns the commands by name, device and queue. */
    public List<CommandStats> commands() {
        return profile.commands();
    }

    /** Returns the host time of each OpenCL function. */
    public List<HostStats> calls() {
        return profile.calls();
    }

    /**
     * Returns the host time of a {@linkplain Profiler#region named region}.
     *
     * @throws IllegalArgumentException listing the known names, if there is none
     */
    public HostStats region(String name) {
        return named("region", name, profile.regions(), HostStats::name).get(0);
    }

    /** Returns where each host thread's time went, the thread that attached the profiler first. */
    public List<ThreadAccount> threads() {
        return profile.threads();
    }

    /** Returns how busy each device was. */
    public List<DeviceUse> devices() {
        return profile.devices();
    }

    /** Returns how long each pair of queues, and each pair of devices, certainly ran at once. */
    public List<Overlap> overlaps() {
        return profile.overlaps();
    }

    /** Returns the time from attaching the profiler to this report, or to its closing. */
    public Duration wallTime() {
        return Duration.ofNanos(profile.wallNanos());
    }

    /** Returns how many timed commands had not ended, and are in none of the statistics. */
    public long pending() {
        return profile.pending();
    }

    /** Returns all the data, the timeline included. */
    public Profile profile() {
        return profile;
    }

    private static <T> List<T> named(String what, String name, List<T> rows, Function<T, String> nameOf) {
        List<T> found =
                rows.stream().filter(row -> nameOf.apply(row).equals(name)).toList();
        if (found.isEmpty()) {
            throw new IllegalArgumentException("No " + what + " is named " + name + "; the report has "
                    + rows.stream().map(nameOf).distinct().sorted().toList());
        }
        return found;
    }

    @Override
    public void write(Writer out, Format format) throws IOException {
        Exporters.write(out, format, KIND, profile, this::document);
    }

    private Document document() {
        return ProfileDocument.of(profile, findings());
    }

    @Override
    public String toString() {
        return Text.of(document());
    }
}
