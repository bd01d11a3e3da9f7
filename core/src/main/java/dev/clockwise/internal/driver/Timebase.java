package dev.clockwise.internal.driver;

import static java.util.Objects.requireNonNull;

import dev.clockwise.error.ClException;
import dev.clockwise.trace.Timing;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;
import java.util.function.DoubleSupplier;
import java.util.function.LongUnaryOperator;
import java.util.function.Supplier;
import org.jocl.CL;
import org.jspecify.annotations.Nullable;

/**
 * Turns one device's timestamps into nanoseconds of one clock. OpenCL promises that they are, but Apple's count ticks
 * of 125/3 ns, and PoCL-Remote takes some from the server's clock and some from the client's.
 */
public final class Timebase {
    /** A clock that agrees with the host's this closely is believed. Finding that out takes a millisecond or two. */
    private static final double BELIEVED_WITHIN = 1.1;

    private static final double MEASURED_WITHIN = 1.005;
    private static final long PATIENCE_NANOS = 200_000_000;

    /** A driver without a clock gives zero, or a small constant. */
    private static final long PLACEHOLDER = 1000;

    /** Where the probing reads go. */
    private static final MemorySegment SINK = Arena.global().allocate(Integer.BYTES);

    private volatile @Nullable Fit fit;

    /** A timestamp that was taken between two times of the host. */
    private record Reading(long before, long stamp, long after) {
        long width() {
            return after - before;
        }

        /** Returns the timestamp less the host's time. */
        long lead() {
            return stamp - before - width() / 2;
        }
    }

    /** {@code clientLead} is that of the clock which stamps a marker. */
    private record Fit(Reading origin, double nanosPerTick, long clientLead) {}

    /** Compares the device's clock with the host's, unless an earlier context has. */
    public synchronized void measureOnce(Driver driver, Handle.Context context, DeviceSpec device) {
        if (fit != null) {
            return;
        }
        // After a failure, closing the context releases these.
        Handle.Queue queue = driver.contexts().createQueue(context, new ContextCalls.QueueFacts(device, true, true));
        Handle.Memory word = driver.memory().createBuffer(context, CL.CL_MEM_READ_WRITE, Integer.BYTES, null);
        Block block = Block.linear(1, 0, Integer.BYTES);
        Supplier<Reading> clock =
                () -> read(driver, queue, enqueuer -> enqueuer.transfer(false, false, word, block, SINK));
        DoubleSupplier rate = () -> nanosPerTick(clock, device.info().timerResolutionNanos());
        double nanosPerTick = rate.getAsDouble();
        if (nanosPerTick != 1) {
            // One stray timestamp, or a clock that was set meanwhile, must not scale all later times.
            double[] three = {nanosPerTick, rate.getAsDouble(), rate.getAsDouble()};
            Arrays.sort(three);
            nanosPerTick = three[1];
        }

        Reading origin = clock.get();
        Reading client = device.quirks().remote() ? read(driver, queue, Enqueuer::marker) : origin;
        driver.release(word);
        driver.release(queue);
        fit = new Fit(origin, nanosPerTick, client.lead());
    }

    private static Reading read(Driver driver, Handle.Queue queue, Enqueuer.Enqueueable command) {
        long before = System.nanoTime();
        Handle.Event event = requireNonNull(Enqueuer.enqueue(driver, queue, List.of(), true, command));
        driver.events().await(event);
        long after = System.nanoTime();
        try {
            return new Reading(before, driver.events().stamps(event).ended(), after);
        } catch (ClException noTimestamps) {
            return new Reading(before, 0, after);
        } finally {
            driver.release(event);
        }
    }

    /** Returns 0 for a clock that stands still. */
    private static double nanosPerTick(Supplier<Reading> clock, long stepNanos) {
        Reading first = clock.get();
        long deadline = first.after + PATIENCE_NANOS;
        for (Reading last = clock.get(); last.stamp > PLACEHOLDER || last.stamp != first.stamp; last = clock.get()) {
            double ticks = (double) (last.stamp - first.stamp);
            double least = (double) Math.max(0, last.before - first.after - stepNanos) / ticks;
            double most = (double) (last.after - first.before + stepNanos) / ticks;
            boolean agrees = ticks <= 0 || (least < MEASURED_WITHIN && most > 1 / MEASURED_WITHIN);
            if (ticks < 0 || most < least * (agrees ? BELIEVED_WITHIN : MEASURED_WITHIN) || last.after - deadline > 0) {
                return ticks == 0 ? 0 : agrees ? 1 : (least + most) / 2;
            }
            // The first calls are slow, and a narrow reading is worth more than an early one.
            first = last.width() < first.width() / 2 && last.after - first.after < 10 * first.width() ? last : first;
        }
        return 0;
    }

    public boolean hasClock() {
        return requireNonNull(fit).nanosPerTick > 0;
    }

    Timing inNanos(Timing stamps) {
        Fit known = requireNonNull(fit);
        if (!hasClock()) {
            return new Timing(0, 0, 0, 0);
        }
        if (stamps.ended() == 0 || (known.nanosPerTick == 1 && known.clientLead == known.origin.lead())) {
            return stamps;
        }
        long lead = stamps.ended() - System.nanoTime();
        boolean isClients = Math.abs(lead - known.clientLead) < Math.abs(lead - known.origin.lead());
        long origin = known.origin.stamp + (isClients ? known.clientLead - known.origin.lead() : 0);
        LongUnaryOperator nanos = stamp ->
                stamp == 0 ? 0 : known.origin.stamp + Math.round((double) (stamp - origin) * known.nanosPerTick);
        return new Timing(
                nanos.applyAsLong(stamps.queued()),
                nanos.applyAsLong(stamps.submitted()),
                nanos.applyAsLong(stamps.started()),
                nanos.applyAsLong(stamps.ended()));
    }
}
