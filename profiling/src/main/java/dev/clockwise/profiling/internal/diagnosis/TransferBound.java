package dev.clockwise.profiling.internal.diagnosis;

import static dev.clockwise.profiling.internal.diagnosis.Evidence.finding;
import static dev.clockwise.profiling.internal.diagnosis.Evidence.hostTransfers;
import static dev.clockwise.profiling.internal.diagnosis.Evidence.kernels;
import static dev.clockwise.profiling.internal.diagnosis.Evidence.leaders;
import static dev.clockwise.profiling.internal.diagnosis.Evidence.sum;
import static dev.clockwise.profiling.internal.diagnosis.Evidence.time;

import dev.clockwise.profiling.model.CommandStats;
import dev.clockwise.profiling.model.Finding;
import dev.clockwise.profiling.model.Profile;
import dev.clockwise.trace.Units;
import java.util.stream.Stream;

final class TransferBound implements Rule {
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
        return Stream.of(finding(
                Finding.Kind.TRANSFER_BOUND,
                moving,
                "Moving data takes longer than computing on it.",
                Units.bytes(bytes) + " took " + time(moving) + " ("
                        + leaders(hostTransfers(profile), CommandStats::name, CommandStats::totalNanos)
                        + "), and kernels " + time(running) + ".",
                "Keep data in its Buffer between kernels, move only a range() or a smaller Type, or overlap upload() and download() of"
                        + " pinned() memory with kernels on another queue."));
    }
}
