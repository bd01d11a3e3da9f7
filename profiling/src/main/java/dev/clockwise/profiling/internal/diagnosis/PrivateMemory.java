package dev.clockwise.profiling.internal.diagnosis;

import static dev.clockwise.profiling.internal.diagnosis.Evidence.eachNanos;
import static dev.clockwise.profiling.internal.diagnosis.Evidence.finding;
import static dev.clockwise.profiling.internal.diagnosis.Evidence.ofEachShape;
import static dev.clockwise.profiling.internal.diagnosis.Evidence.time;

import dev.clockwise.profiling.model.CommandStats;
import dev.clockwise.profiling.model.DeviceUse;
import dev.clockwise.profiling.model.Finding;
import dev.clockwise.profiling.model.Profile;
import dev.clockwise.trace.Units;
import java.util.stream.Stream;

final class PrivateMemory implements Rule {
    /** About what a work-item can keep in registers while a GPU stays well occupied. */
    private static final long REGISTER_BYTES = 256;

    /** A shorter kernel is bound by its launch. */
    private static final long LEAST_NANOS = 20_000;

    @Override
    public double threshold() {
        return 0.20;
    }

    @Override
    public Stream<Finding> examine(Profile profile) {
        return ofEachShape(profile, PrivateMemory::examine);
    }

    private static Stream<Finding> examine(DeviceUse device, CommandStats row, CommandStats.Shape shape) {
        if (!device.type().isGpu() || row.privateBytes() < 2 * REGISTER_BYTES || eachNanos(shape) < LEAST_NANOS) {
            return Stream.empty();
        }
        return Stream.of(
                finding(
                        Finding.Kind.PRIVATE_MEMORY,
                        shape.totalNanos() - shape.totalNanos() * REGISTER_BYTES / row.privateBytes(),
                        row.name()
                                + " has more private memory than registers hold, so that lies in the device's slow memory.",
                        "Each work-item has " + Units.bytes(row.privateBytes()) + ", and it ran for "
                                + time(shape.totalNanos()) + " over " + shape.range() + ".",
                        "Do without the private array: compute its values where they are used, or work through them in small pieces."));
    }

    @Override
    public boolean judges(Profile part) {
        return true;
    }
}
