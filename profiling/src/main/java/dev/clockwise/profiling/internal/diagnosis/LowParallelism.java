package dev.clockwise.profiling.internal.diagnosis;

import static dev.clockwise.profiling.internal.diagnosis.Evidence.eachNanos;
import static dev.clockwise.profiling.internal.diagnosis.Evidence.finding;
import static dev.clockwise.profiling.internal.diagnosis.Evidence.kernels;
import static dev.clockwise.profiling.internal.diagnosis.Evidence.ofEachShape;
import static dev.clockwise.profiling.internal.diagnosis.Evidence.overlapOn;
import static dev.clockwise.profiling.internal.diagnosis.Evidence.time;

import dev.clockwise.profiling.model.CommandStats;
import dev.clockwise.profiling.model.DeviceUse;
import dev.clockwise.profiling.model.Finding;
import dev.clockwise.profiling.model.Overlap;
import dev.clockwise.profiling.model.Profile;
import java.util.stream.Stream;

final class LowParallelism implements Rule {
    /** The work-items that a GPU's compute unit runs in step, at the least. */
    private static final int GPU_LANES = 32;
    /** A shorter kernel is bound by its launch, however it is spread. */
    private static final long LEAST_NANOS = 100_000;

    @Override
    public double threshold() {
        return 0.20;
    }

    @Override
    public Stream<Finding> examine(Profile profile) {
        return ofEachShape(profile, (device, row, shape) -> examine(profile, device, row, shape));
    }

    private static Stream<Finding> examine(
            Profile profile, DeviceUse device, CommandStats row, CommandStats.Shape shape) {
        double units = (double) shape.workItems() / (device.type().isGpu() ? GPU_LANES : 1);
        double used = Math.min(units, shape.groups() == 0 ? units : (double) shape.groups()) / device.computeUnits();
        // A sampled profile does not know whether queues ran at once.
        boolean mayShare = profile.sampled()
                && kernels(profile).anyMatch(other -> !other.queue().equals(row.queue()));
        if (used > 0.5 || eachNanos(shape) < LEAST_NANOS || mayShare) {
            return Stream.empty();
        }
        // While another queue ran too, the rest of the device was not going to waste.
        long shared = profile.overlaps().stream()
                .filter(o -> o.between() == Overlap.Between.QUEUES
                        && (o.first().equals(row.queue()) || o.second().equals(row.queue())))
                .mapToLong(Overlap::nanos)
                .sum();
        // Nor was it while kernels of one out-of-order queue ran side by side.
        shared = Math.max(shared, 2 * overlapOn(device, profile));
        return Stream.of(
                finding(
                        Finding.Kind.LOW_PARALLELISM,
                        Math.round(Math.max(0, shape.totalNanos() - shared) * (1 - used)),
                        row.name() + " leaves most of the device idle.",
                        "It ran for " + time(shape.totalNanos()) + " over a range of " + shape.range() + ", on "
                                + device.name() + " with " + device.computeUnits() + " compute units.",
                        "Give each element a work-item of its own with over(n), and keep inGroupsOf() small enough to give every unit a group."));
    }

    @Override
    public boolean judges(Profile part) {
        return true;
    }
}
