package dev.clockwise.profiling.internal.record;

import static java.util.Objects.requireNonNull;

import dev.clockwise.profiling.model.Spent;
import dev.clockwise.profiling.model.ThreadAccount;
import dev.clockwise.trace.Activity;
import dev.clockwise.trace.CallRecord;
import dev.clockwise.trace.ClCall;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Collects what one thread, or all threads after the limit, spent inside Clockwise. */
final class HostThread {
    private static final Set<ClCall> WAITS = EnumSet.of(ClCall.FINISH, ClCall.WAIT_FOR_EVENTS);
    /** An enqueue or a close that takes longer than this was probably held up by the device. */
    private static final long LONG_CALL_NANOS = 100_000;
    /** A wait that is over this soon had nothing to wait for. */
    private static final long NO_WAIT_NANOS = 20_000;

    private static final int EAGER_LAUNCHES = 8;

    final String name;

    private final Map<Spent, long[]> direct = new EnumMap<>(Spent.class);
    private final boolean ownsProfile;
    private long firstStart;
    private long lastEnd;
    private long inside;
    private long launches;
    private long launchesSinceWait;
    private long eagerWaits;
    private long lastWaitEnd;
    private long transfersBehindLaunches;
    private boolean issuedFirstLaunch;
    private @Nullable Wait begun;

    /** A time in which the thread may have been blocked, and what to call the part that no command accounts for. */
    record Wait(
            HostThread thread,
            Places.@Nullable Track queue,
            long start,
            long end,
            boolean inTransfer,
            Spent otherwise) {}

    HostThread(String name, boolean ownsProfile) {
        this.name = name;
        this.ownsProfile = ownsProfile;
        for (Spent on : Spent.values()) {
            direct.put(on, new long[1]);
        }
    }

    void launched(boolean first) {
        launches++;
        launchesSinceWait++;
        issuedFirstLaunch = first;
    }

    void called(CallRecord call) {
        if (WAITS.contains(call.call())) {
            lastWaitEnd = call.end();
        }
    }

    void began(Activity activity, Places.@Nullable Track queue, long start) {
        begun = new Wait(this, queue, start, start, activity == Activity.TRANSFER, Spent.UNEXPLAINED);
    }

    /** Returns the wait that the thread is in at that moment. */
    @Nullable
    Wait ongoing(long now) {
        return begun == null || now <= begun.start
                ? null
                : new Wait(this, begun.queue, begun.start, now, begun.inTransfer, begun.otherwise);
    }

    /** Charges what can be charged now, and returns the rest. */
    @Nullable
    Wait spent(Activity activity, Places.@Nullable Track queue, long start, long end) {
        cover(start, end);
        begun = null;
        inside += end - start;
        boolean first = issuedFirstLaunch;
        issuedFirstLaunch = false;
        return switch (activity) {
            case BUILD -> charge(Spent.BUILDING, end - start);
            case ALLOCATE -> charge(Spent.ALLOCATING, end - start);
            case RELEASE -> chargeUnlessLong(Spent.ALLOCATING, queue, start, end);
            case ENQUEUE ->
                first ? charge(Spent.FIRST_LAUNCH, end - start) : chargeUnlessLong(Spent.ENQUEUEING, queue, start, end);
            case THROTTLE -> waited(queue, start, end);
            case WAIT -> {
                noteSync();
                yield waited(queue, start, end);
            }
            case TRANSFER -> {
                transfersBehindLaunches += launchesSinceWait > 0 ? 1 : 0;
                noteSync();
                yield new Wait(this, queue, start, end, true, Spent.UNEXPLAINED);
            }
        };
    }

    void cover(long start, long end) {
        firstStart = lastEnd == 0 ? start : Math.min(firstStart, start);
        lastEnd = end;
    }

    private void noteSync() {
        eagerWaits += launchesSinceWait > 0 && launchesSinceWait <= EAGER_LAUNCHES ? 1 : 0;
        launchesSinceWait = 0;
    }

    private @Nullable Wait waited(Places.@Nullable Track queue, long start, long end) {
        // What follows the driver's wait is the collecting of events.
        long blockedUntil = lastWaitEnd - start > 0 ? lastWaitEnd : end - start < NO_WAIT_NANOS ? start : end;
        charge(Spent.ENQUEUEING, end - blockedUntil);
        return blockedUntil == start ? null : new Wait(this, queue, start, blockedUntil, false, Spent.UNEXPLAINED);
    }

    private @Nullable Wait chargeUnlessLong(Spent on, Places.@Nullable Track queue, long start, long end) {
        return end - start > LONG_CALL_NANOS ? new Wait(this, queue, start, end, false, on) : charge(on, end - start);
    }

    private @Nullable Wait charge(Spent on, long nanos) {
        requireNonNull(direct.get(on))[0] += nanos;
        return null;
    }

    /** Returns its account up to now, which still lacks the share of its waits. */
    Function<Totals, ThreadAccount> freeze(long wallNanos, long now) {
        Map<Spent, Long> nanos = new EnumMap<>(Spent.class);
        direct.forEach((on, sum) -> nanos.put(on, sum[0]));
        Wait waiting = ongoing(now);
        long span = waiting == null ? lastEnd - firstStart : now - (lastEnd == 0 ? waiting.start : firstStart);
        nanos.put(
                Spent.USER_CODE,
                Math.max(0, (ownsProfile ? wallNanos : span) - inside - (waiting == null ? 0 : now - waiting.start)));
        long launchesNow = launches;
        long eagerWaitsNow = eagerWaits;
        long transfersNow = transfersBehindLaunches;
        return totals -> {
            nanos.replaceAll((on, sum) -> sum + totals.get(on, this));
            return new ThreadAccount(name, nanos, launchesNow, eagerWaitsNow, transfersNow);
        };
    }
}
