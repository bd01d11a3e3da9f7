package dev.clockwise.profiling.internal.diagnosis;

import static dev.clockwise.profiling.internal.diagnosis.Evidence.finding;
import static dev.clockwise.profiling.internal.diagnosis.Evidence.hostTransfers;
import static dev.clockwise.profiling.internal.diagnosis.Evidence.kernels;
import static dev.clockwise.profiling.internal.diagnosis.Evidence.leaders;
import static dev.clockwise.profiling.internal.diagnosis.Evidence.overlapOn;
import static dev.clockwise.profiling.internal.diagnosis.Evidence.sum;
import static dev.clockwise.profiling.internal.diagnosis.Evidence.time;

import dev.clockwise.profiling.model.CommandStats;
import dev.clockwise.profiling.model.Finding;
import dev.clockwise.profiling.model.Profile;
import dev.clockwise.trace.Units;
import java.util.stream.Stream;

final class TransferBound implements Rule {
    /** With fewer, a part of a run is only where the data goes in or comes out. */
    private static final int LEAST_OF_A_PART = 6;

    @Override
    public double threshold() {
        return 0.30;
    }

    @Override
    public Stream<Finding> examine(Profile profile) {
        long moving = sum(hostTransfers(profile), CommandStats::totalNanos);
        long running = sum(kernels(profile), CommandStats::totalNanos);
        if (running == 0 || moving <= running) {
            return Stream.empty();
        }
        long bytes = sum(hostTransfers(profile), CommandStats::bytes);
        // What ran beside something else costs nothing.
        long hidden = profile.sampled()
                ? 0
                : Math.min(
                        moving,
                        profile.devices().stream()
                                .mapToLong(device -> overlapOn(device, profile))
                                .sum());
        boolean overlaps = hidden > running / 4;
        return Stream.of(
                finding(
                        Finding.Kind.TRANSFER_BOUND,
                        moving - hidden,
                        "Moving data takes longer than computing on it.",
                        Units.bytes(bytes) + " took " + time(moving) + " ("
                                + leaders(hostTransfers(profile), CommandStats::name, CommandStats::totalNanos)
                                + "), and kernels " + time(running)
                                + (overlaps ? ", with " + time(hidden) + " side by side." : "."),
                        "Keep data in its Buffer between kernels, or move only a range() or a smaller Type."
                                + (overlaps
                                        ? ""
                                        : " Or overlap upload() and download() of pinned() memory with kernels on another queue.")));
    }

    @Override
    public Stream<CommandStats> concerns(Profile profile) {
        return hostTransfers(profile);
    }

    @Override
    public boolean judges(Profile part) {
        return sum(hostTransfers(part), CommandStats::count) >= LEAST_OF_A_PART
                && sum(kernels(part), CommandStats::count) >= LEAST_OF_A_PART;
    }
}
