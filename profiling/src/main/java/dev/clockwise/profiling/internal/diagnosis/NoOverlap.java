package dev.clockwise.profiling.internal.diagnosis;

import static dev.clockwise.profiling.internal.diagnosis.Evidence.finding;
import static dev.clockwise.profiling.internal.diagnosis.Evidence.hostTransfers;
import static dev.clockwise.profiling.internal.diagnosis.Evidence.kernels;
import static dev.clockwise.profiling.internal.diagnosis.Evidence.overlapOn;
import static dev.clockwise.profiling.internal.diagnosis.Evidence.sum;
import static dev.clockwise.profiling.internal.diagnosis.Evidence.time;

import dev.clockwise.profiling.model.CommandStats;
import dev.clockwise.profiling.model.DeviceUse;
import dev.clockwise.profiling.model.Finding;
import dev.clockwise.profiling.model.Overlap;
import dev.clockwise.profiling.model.Profile;
import dev.clockwise.trace.DeviceType;
import java.util.function.Predicate;
import java.util.stream.Stream;

final class NoOverlap implements Rule {
    /** Overlap below this share of what was possible counts as none. */
    private static final double NONE = 0.25;
    /** With fewer transfers there is no stream to overlap. */
    private static final int LEAST_TRANSFERS = 6;

    @Override
    public double threshold() {
        return 0.15;
    }

    @Override
    public Stream<Finding> examine(Profile profile) {
        if (profile.sampled()) {
            return Stream.empty();
        }
        return Stream.concat(
                profile.overlaps().stream()
                        .filter(pair -> pair.between() == Overlap.Between.DEVICES)
                        .flatMap(pair -> devices(profile, pair)),
                profile.devices().stream()
                        .filter(device -> device.type() == DeviceType.DISCRETE_GPU)
                        .flatMap(device -> engines(profile, device)));
    }

    private static Stream<Finding> devices(Profile profile, Overlap pair) {
        long possible = profile.devices().stream()
                .filter(device ->
                        device.name().equals(pair.first()) || device.name().equals(pair.second()))
                .mapToLong(DeviceUse::busyNanos)
                .min()
                .orElse(0);
        if (pair.nanos() > NONE * possible) {
            return Stream.empty();
        }
        return Stream.of(finding(
                Finding.Kind.NO_OVERLAP,
                possible - pair.nanos(),
                pair.first() + " and " + pair.second() + " took turns.",
                "Each was busy for at least " + time(possible) + ", and both at once for " + time(pair.nanos()) + ".",
                "If their work is independent, enqueue and flush() on every queue before you finish() any, and give each device its own"
                        + " slice from buffer.split()."));
    }

    /** A discrete GPU has copy engines that can work while kernels run. */
    private static Stream<Finding> engines(Profile profile, DeviceUse device) {
        Predicate<CommandStats> here = row -> row.device().equals(device.name());
        long moving = sum(hostTransfers(profile).filter(here), CommandStats::totalNanos);
        long running = sum(kernels(profile).filter(here), CommandStats::totalNanos);
        long overlapped = overlapOn(device, profile);
        long possible = Math.min(moving, running);
        if (sum(hostTransfers(profile).filter(here), CommandStats::count) < LEAST_TRANSFERS
                || overlapped > NONE * possible) {
            return Stream.empty();
        }
        return Stream.of(finding(
                Finding.Kind.NO_OVERLAP,
                possible - overlapped,
                "Kernels and transfers took turns on " + device.name() + ".",
                "Kernels ran for " + time(running) + " and transfers for " + time(moving) + ", both at once for "
                        + time(overlapped) + ".",
                "If the pieces are independent, give each of two or three queues its own buffers and enqueue upload(), launch and"
                        + " download() on them in turn."));
    }

    @Override
    public Stream<CommandStats> concerns(Profile profile) {
        return kernels(profile);
    }
}
