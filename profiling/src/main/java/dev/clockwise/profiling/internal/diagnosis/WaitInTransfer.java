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
import dev.clockwise.profiling.model.ThreadAccount;
import java.util.stream.Stream;

final class WaitInTransfer implements Rule {
    @Override
    public double threshold() {
        return 0.25;
    }

    @Override
    public Stream<Finding> examine(Profile profile) {
        long waiting = sum(kernels(profile), CommandStats::blockedInTransferNanos);
        long moving = sum(hostTransfers(profile), CommandStats::blockedInTransferNanos);
        // A batch of launches and one read of the result is how OpenCL is meant to be used.
        boolean endsABatch = profile.threads().stream()
                                .mapToLong(ThreadAccount::transfersBehindLaunches)
                                .sum()
                        <= 1
                && sum(kernels(profile), CommandStats::count) > 2;
        if (waiting <= moving || endsABatch) {
            return Stream.empty();
        }
        return Stream.of(finding(
                Finding.Kind.WAIT_IN_TRANSFER,
                waiting,
                "Blocking transfers look slow by the host's clock, but were waiting for the kernels before them.",
                "They moved data for " + time(moving) + " and waited for " + time(waiting) + " ("
                        + leaders(kernels(profile), CommandStats::name, CommandStats::blockedInTransferNanos) + ").",
                "Tune those kernels, not the transfer. Call queue.finish() before you time a read, or keep the host free with"
                        + " queue.submit(buffer.download(into))."));
    }

    @Override
    public Stream<CommandStats> concerns(Profile profile) {
        return kernels(profile);
    }
}
