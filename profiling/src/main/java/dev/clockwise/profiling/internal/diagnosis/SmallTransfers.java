package dev.clockwise.profiling.internal.diagnosis;

import static dev.clockwise.profiling.internal.diagnosis.Evidence.about;
import static dev.clockwise.profiling.internal.diagnosis.Evidence.finding;
import static dev.clockwise.profiling.internal.diagnosis.Evidence.hostTransfers;
import static dev.clockwise.profiling.internal.diagnosis.Evidence.kernels;
import static dev.clockwise.profiling.internal.diagnosis.Evidence.spent;
import static dev.clockwise.profiling.internal.diagnosis.Evidence.sum;
import static dev.clockwise.profiling.internal.diagnosis.Evidence.time;

import dev.clockwise.profiling.model.CommandStats;
import dev.clockwise.profiling.model.Finding;
import dev.clockwise.profiling.model.Profile;
import dev.clockwise.profiling.model.Spent;
import dev.clockwise.trace.CommandKind;
import dev.clockwise.trace.Units;
import java.util.List;
import java.util.stream.Stream;

final class SmallTransfers implements Rule {
    private static final int LEAST_TRANSFERS = 100;

    /** Up to here a transfer's time is nearly all its fixed cost. */
    private static final long SMALL_BYTES = 16 << 10;

    /** With fewer for each launch, joining them would save less than half. */
    private static final int LEAST_PER_LAUNCH = 4;

    @Override
    public double threshold() {
        return 0.20;
    }

    @Override
    public Stream<Finding> examine(Profile profile) {
        List<CommandStats> small = hostTransfers(profile)
                .filter(row -> row.kind() == CommandKind.READ || row.kind() == CommandKind.WRITE)
                .filter(row -> row.bytes() <= row.count() * SMALL_BYTES)
                .toList();
        long count = sum(small.stream(), CommandStats::count);
        long launches = sum(kernels(profile), CommandStats::count);
        if (count < Math.max(LEAST_TRANSFERS, LEAST_PER_LAUNCH * launches)) {
            return Stream.empty();
        }
        // The cost around a command is much the same for all, so these have their share of it.
        long around = spent(profile.threads(), Spent.ENQUEUEING, Spent.START_LATENCY, Spent.WAKING_UP);
        double share = (double) count / sum(profile.commands().stream(), CommandStats::count);
        long cost = Math.round(share * around) + sum(small.stream(), CommandStats::blockedNanos);
        return Stream.of(about(
                finding(
                        Finding.Kind.SMALL_TRANSFERS,
                        cost,
                        "Data moves in pieces so small that each costs little but its fixed price.",
                        count + " transfers of " + Units.bytes(sum(small.stream(), CommandStats::bytes) / count)
                                + " on average took " + time(cost / count) + " each, beside " + launches + " launches.",
                        "Gather the pieces in one array or pinned() buffer, and move that with one write() or read()."),
                small.stream()));
    }

    @Override
    public boolean judges(Profile part) {
        return true;
    }
}
