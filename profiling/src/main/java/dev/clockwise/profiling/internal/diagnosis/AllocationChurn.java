package dev.clockwise.profiling.internal.diagnosis;

import static dev.clockwise.profiling.internal.diagnosis.Evidence.at;
import static dev.clockwise.profiling.internal.diagnosis.Evidence.finding;
import static dev.clockwise.profiling.internal.diagnosis.Evidence.spent;
import static dev.clockwise.profiling.internal.diagnosis.Evidence.time;

import dev.clockwise.profiling.model.Finding;
import dev.clockwise.profiling.model.HostStats;
import dev.clockwise.profiling.model.Profile;
import dev.clockwise.profiling.model.ResourceUse;
import dev.clockwise.profiling.model.Spent;
import dev.clockwise.trace.ClCall;
import dev.clockwise.trace.ResourceKind;
import java.util.List;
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
        List<ResourceUse> memory = profile.resources().stream()
                .filter(use -> use.kind() == ResourceKind.BUFFER || use.kind() == ResourceKind.IMAGE)
                .toList();
        long peak = memory.stream().mapToLong(ResourceUse::peak).sum();
        // As many as were live at once would be needed anyway.
        long spare = Math.min(made - peak, released);
        if (spare < LEAST_RELEASES) {
            return Stream.empty();
        }
        long allocating = spent(profile.threads(), Spent.ALLOCATING);
        String site = memory.stream().map(ResourceUse::site).findFirst().orElse("");
        return Stream.of(at(
                site,
                finding(
                        Finding.Kind.ALLOCATION_CHURN,
                        Math.round((double) allocating * spare / made),
                        "Memory is made and released over and over.",
                        made + " buffers or images were made, of which at most " + peak
                                + " were live at once. Making, clearing and releasing them took " + time(allocating)
                                + ".",
                        "Make each buffer once, outside the loop, or borrow it with scratch().")));
    }

    private static long calls(Profile profile, ClCall call) {
        return profile.calls().stream()
                .filter(row -> row.name().equals(call.toString()))
                .mapToLong(HostStats::count)
                .sum();
    }

    @Override
    public boolean judges(Profile part) {
        return true;
    }
}
