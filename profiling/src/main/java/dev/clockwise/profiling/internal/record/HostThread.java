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
import java.util.function.ToLongFunction;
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

    /** Whether the buffer that it is making gets its contents by a command, which is recorded as any other. */
    boolean uploadedByCommand;

    private final Map<Spent, Tally> direct = new EnumMap<>(Spent.class);
    private final boolean ownsProfile;
    private long firstStart;
    private long lastEnd;
    private long inside;
    private final Tally launches;
    private final Tally eagerWaits;
    private final CallSites waitSites = new CallSites();
    private long launchesInCall;
    private long launchesSinceWait;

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

    HostThread(String name, boolean ownsProfile, long origin) {
        this.launches = new Tally(origin);
        this.eagerWaits = new Tally(origin);
        this.name = name;
        this.ownsProfile = ownsProfile;
        for (Spent on : Spent.values()) {
            direct.put(on, new Tally(origin));
        }
    }

    void launched(boolean first) {
        launchesInCall++;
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
        launches.add(start, launchesInCall);
        launchesInCall = 0;
        inside += end - start;
        boolean first = issuedFirstLaunch;
        issuedFirstLaunch = false;
        return switch (activity) {
            case BUILD -> charge(Spent.BUILDING, start, end);
            case ALLOCATE -> charge(Spent.ALLOCATING, start, end);
            case RELEASE -> chargeUnlessLong(Spent.ALLOCATING, queue, start, end);
            case ENQUEUE ->
                first ? charge(Spent.FIRST_LAUNCH, start, end) : chargeUnlessLong(Spent.ENQUEUEING, queue, start, end);
            case THROTTLE -> waited(queue, start, end);
            case WAIT -> {
                noteSync(start);
                yield waited(queue, start, end);
            }
            case TRANSFER -> {
                transfersBehindLaunches += launchesSinceWait > 0 ? 1 : 0;
                noteSync(start);
                yield new Wait(this, queue, start, end, true, Spent.UNEXPLAINED);
            }
        };
    }

    /** Does as {@link #spent} for the making of a buffer with its contents, which waits for no launch. */
    Wait uploaded(long start, long end) {
        cover(start, end);
        inside += end - start;
        return new Wait(this, null, start, end, false, Spent.ALLOCATING);
    }

    void cover(long start, long end) {
        firstStart = lastEnd == 0 ? start : Math.min(firstStart, start);
        lastEnd = end;
    }

    private void noteSync(long time) {
        if (launchesSinceWait > 0 && launchesSinceWait <= EAGER_LAUNCHES) {
            eagerWaits.add(time, 1);
            waitSites.note();
        }
        launchesSinceWait = 0;
    }

    private @Nullable Wait waited(Places.@Nullable Track queue, long start, long end) {
        // What follows the driver's wait is the collecting of events.
        long blockedUntil = lastWaitEnd - start > 0 ? lastWaitEnd : end - start < NO_WAIT_NANOS ? start : end;
        charge(Spent.ENQUEUEING, blockedUntil, end);
        return blockedUntil == start ? null : new Wait(this, queue, start, blockedUntil, false, Spent.UNEXPLAINED);
    }

    private @Nullable Wait chargeUnlessLong(Spent on, Places.@Nullable Track queue, long start, long end) {
        return end - start > LONG_CALL_NANOS ? new Wait(this, queue, start, end, false, on) : charge(on, start, end);
    }

    private @Nullable Wait charge(Spent on, long start, long end) {
        requireNonNull(direct.get(on)).addLength(start, end);
        return null;
    }

    /** Its account up to a moment, which still lacks the share of its waits. */
    record Frozen(
            HostThread thread,
            Map<Spent, Tally> direct,
            long userNanos,
            Tally launches,
            long launchesInCall,
            Tally eagerWaits,
            long transfersBehindLaunches,
            String waitSite) {
        ThreadAccount whole(Totals totals) {
            Map<Spent, Long> nanos = spent(totals, Tally::total);
            nanos.put(Spent.USER_CODE, userNanos);
            return new ThreadAccount(
                    thread.name,
                    nanos,
                    launches.total() + launchesInCall,
                    eagerWaits.total(),
                    transfersBehindLaunches,
                    waitSite);
        }

        ThreadAccount part(Totals totals, ToLongFunction<Tally> slice) {
            Map<Spent, Long> nanos = spent(totals, slice);
            nanos.values().removeIf(sum -> sum == 0);
            return new ThreadAccount(
                    thread.name, nanos, slice.applyAsLong(launches), slice.applyAsLong(eagerWaits), 0, waitSite);
        }

        private Map<Spent, Long> spent(Totals totals, ToLongFunction<Tally> sum) {
            Map<Spent, Long> nanos = new EnumMap<>(Spent.class);
            direct.forEach((on, own) -> nanos.put(on, sum.applyAsLong(own) + sum.applyAsLong(totals.of(on, thread))));
            return nanos;
        }
    }

    Frozen freeze(long wallNanos, long now) {
        Map<Spent, Tally> copies = new EnumMap<>(direct);
        copies.replaceAll((_, sum) -> sum.copy());
        Wait waiting = ongoing(now);
        long span = waiting == null ? lastEnd - firstStart : now - (lastEnd == 0 ? waiting.start : firstStart);
        long own = (ownsProfile ? wallNanos : span) - inside - (waiting == null ? 0 : now - waiting.start);
        return new Frozen(
                this,
                copies,
                Math.max(0, own),
                launches.copy(),
                launchesInCall,
                eagerWaits.copy(),
                transfersBehindLaunches,
                waitSites.commonest());
    }
}
