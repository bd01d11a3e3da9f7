package dev.clockwise.profiling.internal.diagnosis;

import static dev.clockwise.profiling.internal.diagnosis.Evidence.finding;
import static dev.clockwise.profiling.internal.diagnosis.Evidence.kernels;
import static dev.clockwise.profiling.internal.diagnosis.Evidence.nanos;
import static dev.clockwise.profiling.internal.diagnosis.Evidence.sum;
import static dev.clockwise.profiling.internal.diagnosis.Evidence.time;

import dev.clockwise.profiling.model.CommandStats;
import dev.clockwise.profiling.model.DeviceUse;
import dev.clockwise.profiling.model.Finding;
import dev.clockwise.profiling.model.Profile;
import dev.clockwise.profiling.model.Spent;
import dev.clockwise.profiling.model.ThreadAccount;
import java.util.List;
import java.util.stream.Stream;

final class LaunchBound implements Rule {
    private static final int LEAST_LAUNCHES = 100;

    @Override
    public double threshold() {
        return 0.30;
    }

    @Override
    public Stream<Finding> examine(Profile profile) {
        List<ThreadAccount> threads = profile.threads().stream()
                .filter(thread -> !SyncEveryLaunch.waitsEagerly(thread))
                .toList();
        long launches = threads.stream().mapToLong(ThreadAccount::launches).sum();
        long overhead = threads.stream()
                .mapToLong(thread -> nanos(thread, Spent.ENQUEUEING, Spent.START_LATENCY))
                .sum();
        // Enqueueing costs nothing while the device has other work.
        long lost = Math.min(
                overhead,
                profile.devices().stream().mapToLong(DeviceUse::idleNanos).min().orElse(0));
        long running = sum(kernels(profile), CommandStats::totalNanos);
        long all = Math.max(1, sum(kernels(profile), CommandStats::count));
        if (launches < LEAST_LAUNCHES || 2 * lost < running) {
            return Stream.empty();
        }
        return Stream.of(finding(
                Finding.Kind.LAUNCH_BOUND,
                lost,
                "The kernels are so short that the device spends its time waiting for launches.",
                all + " launches ran for " + time(running / all) + " each and left the device idle for "
                        + time(lost / all) + " each, timing included.",
                "Give each launch more work: a larger range in over(), a loop in the kernel, or two kernels in one. Profile such code"
                        + " with Profiler.options().sampled(), since an event costs more than the launch."));
    }

    @Override
    public Stream<CommandStats> concerns(Profile profile) {
        return kernels(profile);
    }

    @Override
    public boolean judges(Profile part) {
        return true;
    }
}
