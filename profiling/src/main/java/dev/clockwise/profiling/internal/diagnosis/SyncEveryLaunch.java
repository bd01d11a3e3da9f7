package dev.clockwise.profiling.internal.diagnosis;

import static dev.clockwise.profiling.internal.diagnosis.Evidence.at;
import static dev.clockwise.profiling.internal.diagnosis.Evidence.finding;
import static dev.clockwise.profiling.internal.diagnosis.Evidence.kernels;
import static dev.clockwise.profiling.internal.diagnosis.Evidence.nanos;
import static dev.clockwise.profiling.internal.diagnosis.Evidence.time;

import dev.clockwise.profiling.model.CommandStats;
import dev.clockwise.profiling.model.DeviceUse;
import dev.clockwise.profiling.model.Finding;
import dev.clockwise.profiling.model.Profile;
import dev.clockwise.profiling.model.Spent;
import dev.clockwise.profiling.model.ThreadAccount;
import java.util.stream.Stream;

final class SyncEveryLaunch implements Rule {
    private static final int LEAST_WAITS = 20;
    private static final int MOST_LAUNCHES_PER_WAIT = 10;

    static boolean waitsEagerly(ThreadAccount thread) {
        return thread.eagerWaits() >= LEAST_WAITS && MOST_LAUNCHES_PER_WAIT * thread.eagerWaits() >= thread.launches();
    }

    @Override
    public double threshold() {
        return 0.20;
    }

    @Override
    public Stream<Finding> examine(Profile profile) {
        return profile.threads().stream().filter(SyncEveryLaunch::waitsEagerly).map(thread -> {
            // Other threads may keep the device busy meanwhile.
            long idle = Math.min(
                    nanos(thread, Spent.ENQUEUEING, Spent.START_LATENCY, Spent.WAKING_UP),
                    profile.devices().stream()
                            .mapToLong(DeviceUse::idleNanos)
                            .max()
                            .orElse(0));
            return at(
                    thread.waitSite(),
                    finding(
                            Finding.Kind.SYNC_EVERY_LAUNCH,
                            idle,
                            "Thread " + thread.name()
                                    + " waits after every launch or every few, so the device idles until the next arrives.",
                            thread.eagerWaits() + " waits for " + thread.launches() + " launches lost "
                                    + time(idle / thread.eagerWaits()) + " each to enqueueing, starting and waking up.",
                            "Enqueue many launches and finish() once. Keep the events from submit() and read their timing() afterwards."
                                    + " In a solver, read the residual only every tenth round or so."));
        });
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
