package dev.clockwise.profiling.internal.diagnosis;

import static dev.clockwise.profiling.internal.diagnosis.Evidence.finding;
import static dev.clockwise.profiling.internal.diagnosis.Evidence.nanos;
import static dev.clockwise.profiling.internal.diagnosis.Evidence.time;

import dev.clockwise.profiling.model.Finding;
import dev.clockwise.profiling.model.HostStats;
import dev.clockwise.profiling.model.Profile;
import dev.clockwise.profiling.model.ResourceUse;
import dev.clockwise.profiling.model.Spent;
import dev.clockwise.trace.ClCall;
import dev.clockwise.trace.ResourceKind;
import java.util.stream.Stream;

final class AllocationChurn implements Rule {
    private static final int LEAST_RELEASES = 20;

    @Override
    public double threshold() {
        return 0.20;
    }

    @Override
    public Stream<Finding> examine(Profile profile) {
        long made = calls(profile, ClCall.CREATE_BUFFER) + calls(profile, ClCall.CREATE_IMAGE);
        long released = calls(profile, ClCall.RELEASE_MEMORY);
        long peak = profile.resources().stream()
                .filter(use -> use.kind() == ResourceKind.BUFFER || use.kind() == ResourceKind.IMAGE)
                .mapToLong(ResourceUse::peak)
                .sum();
        // As many as were live at once would be needed anyway.
        long spare = Math.min(made - peak, released);
        if (spare < LEAST_RELEASES) {
            return Stream.empty();
        }
        long allocating = profile.threads().stream()
                .mapToLong(thread -> nanos(thread, Spent.ALLOCATING))
                .sum();
        return Stream.of(finding(
                Finding.Kind.ALLOCATION_CHURN,
                Math.round((double) allocating * spare / made),
                "Memory is made and released over and over.",
                made + " buffers or images were made, of which at most " + peak
                        + " were live at once. Making, filling and releasing them took " + time(allocating) + ".",
                "Make each buffer once, outside the loop, or borrow it with scratch()."));
    }

    private static long calls(Profile profile, ClCall call) {
        return profile.calls().stream()
                .filter(row -> row.name().equals(call.toString()))
                .mapToLong(HostStats::count)
                .sum();
    }
}
