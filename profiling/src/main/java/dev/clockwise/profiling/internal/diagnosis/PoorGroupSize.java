package dev.clockwise.profiling.internal.diagnosis;

import static dev.clockwise.profiling.internal.diagnosis.Evidence.eachNanos;
import static dev.clockwise.profiling.internal.diagnosis.Evidence.finding;
import static dev.clockwise.profiling.internal.diagnosis.Evidence.ofEachShape;
import static dev.clockwise.profiling.internal.diagnosis.Evidence.time;

import dev.clockwise.profiling.model.CommandStats;
import dev.clockwise.profiling.model.DeviceUse;
import dev.clockwise.profiling.model.Finding;
import dev.clockwise.profiling.model.Profile;
import java.util.stream.Stream;

final class PoorGroupSize implements Rule {
    /** A GPU runs a group in steps of so many work-items, and leaves the rest of a step idle. */
    private static final int GPU_LANES = 32;

    /** What a CPU's vector instructions take at once, unrolled. */
    private static final int CPU_LANES = 16;

    /** A CPU's group that takes longer is not made up of the cost of starting it. */
    private static final long CPU_GROUP_NANOS = 100;

    /** With fewer work-items there may be no larger groups to be had. */
    private static final long LEAST_ITEMS = 1 << 14;

    private static final long LEAST_NANOS = 20_000;

    @Override
    public double threshold() {
        return 0.20;
    }

    @Override
    public Stream<Finding> examine(Profile profile) {
        return ofEachShape(profile, PoorGroupSize::examine);
    }

    private static Stream<Finding> examine(DeviceUse device, CommandStats row, CommandStats.Shape shape) {
        long size = shape.groupSize();
        int lanes = device.type().isGpu() ? GPU_LANES : CPU_LANES;
        if (size == 0 || 2 * size > lanes || shape.workItems() < LEAST_ITEMS || eachNanos(shape) < LEAST_NANOS) {
            return Stream.empty();
        }
        long groups = shape.workItems() / size;
        if (!device.type().isGpu() && eachNanos(shape) * device.computeUnits() > groups * CPU_GROUP_NANOS) {
            return Stream.empty();
        }
        boolean chosen = shape.groups() != 0;
        return Stream.of(finding(
                Finding.Kind.POOR_GROUP_SIZE,
                shape.totalNanos() - shape.totalNanos() * size / lanes,
                row.name() + " runs in groups that are too small for the device.",
                "It ran for " + time(shape.totalNanos()) + " over " + shape.range()
                        + (chosen ? "" : ", which the driver can divide only into groups of " + size) + ". "
                        + device.name() + " runs about " + lanes + " work-items in step.",
                chosen
                        ? "Give inGroupsOf() a multiple of " + 2 * lanes + " in all, such as 128."
                        : "Add inGroupsOf(128).roundedUp(), and have the kernel skip the work-items beyond its data."));
    }

    @Override
    public boolean judges(Profile part) {
        return true;
    }
}
