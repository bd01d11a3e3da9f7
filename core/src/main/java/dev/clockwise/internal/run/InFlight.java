package dev.clockwise.internal.run;

import static java.util.Objects.requireNonNull;

import dev.clockwise.error.ClException;
import dev.clockwise.internal.driver.Codes;
import dev.clockwise.internal.driver.EventCalls;
import dev.clockwise.internal.driver.Handle;
import dev.clockwise.trace.Timing;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** The native events of one queue. Collects the finished ones in batches, copies their timestamps and releases them. */
final class InFlight {
    /** The most native events that one queue keeps, unless it is shared and stuck. */
    static final int LIMIT = 4096;

    private static final int BATCH = 64;
    private static final int SHARE_FREED = 16;
    private static final long PATIENCE_NANOS = 1_000_000_000;

    private final Lane lane;
    private final Engine engine;
    private final List<Ticket> tickets = new ArrayList<>();
    private final List<Handle.Event> retired = new ArrayList<>();
    private int nextCollection = BATCH;
    private int ceiling = LIMIT;

    InFlight(Lane lane) {
        this.lane = lane;
        this.engine = lane.engine;
    }

    boolean isEmpty() {
        return tickets.isEmpty();
    }

    boolean isFull() {
        return tickets.size() >= ceiling || (lane.loans.size() >= LIMIT && lane.endsInOrder() && !tickets.isEmpty());
    }

    void add(Ticket ticket) {
        tickets.add(ticket);
    }

    /** Collects now and then, so that the cost of asking is shared by many commands. */
    void tidy() {
        if (tickets.size() >= nextCollection) {
            collect(BATCH);
        }
    }

    /** Collects all that has finished. */
    void poll() {
        collect(1);
    }

    private void collect(int smallestBatch) {
        if (lane.endsInOrder()) {
            // One finished command vouches for all before it.
            for (int step = BATCH; step >= smallestBatch; step /= 2) {
                while (tickets.size() >= step && hasEnded(tickets.get(step - 1))) {
                    settleFirst(step);
                }
            }
        } else {
            for (Ticket ticket : tickets) {
                if (hasEnded(ticket)) {
                    settle(ticket, null, null);
                }
            }
            tickets.removeIf(Ticket::isDone);
        }
        endBatch();
    }

    /** Takes the event of a ticket that is done, to release with the rest of its batch. */
    void retire(Handle.Event event) {
        retired.add(event);
    }

    void releaseRetired() {
        try {
            engine.driver.events().release(retired);
        } catch (ClException e) {
            lane.setback.note(e, lane.queue.issued(), false);
        } finally {
            retired.clear();
        }
    }

    private void endBatch() {
        releaseRetired();
        nextCollection = tickets.size() + (lane.endsInOrder() ? BATCH : Math.max(BATCH, tickets.size()));
        if (tickets.size() < LIMIT) {
            ceiling = LIMIT;
        }
    }

    private boolean hasEnded(Ticket ticket) {
        int status = engine.driver.events().status(requireNonNull(ticket.handle));
        if (status == EventCalls.QUEUED) {
            lane.flushQuietly();
        } else if (status < EventCalls.COMPLETE) {
            noteNativeFailure(ticket, Codes.exception(ticket.name, status));
        }
        return status <= EventCalls.COMPLETE;
    }

    private void noteNativeFailure(Ticket ticket, ClException failure) {
        ticket.nativeFailure = lane.lateFailure(failure);
        if (lane.endsInOrder()) {
            // It is about to vouch for the commands before it, which a failed call does not prove to have ended.
            lane.finishQuietly();
        }
    }

    /** Waits until the queue is below its limit. Only on a shared queue can what is in flight be waiting for the application. */
    void makeRoom() {
        long start = System.nanoTime();
        while (isFull()) {
            if (!lane.isShared()) {
                await(tickets.get(lane.endsInOrder() ? tickets.size() / SHARE_FREED : 0));
                poll();
            } else if (System.nanoTime() - start < PATIENCE_NANOS) {
                engine.block(() -> LockSupport.parkNanos(Polling.pauseAfter(PATIENCE_NANOS)));
                poll();
            } else {
                // The application's own commands may be waiting for something that only this thread will do.
                ceiling *= 2;
            }
        }
    }

    /** Waits for one ticket of this queue. */
    void await(Ticket ticket) {
        ClException failure = ticket.blockOnHandle();
        if (ticket.isDone()) {
            return;
        }
        if (failure != null) {
            noteNativeFailure(ticket, failure);
        }
        if (lane.endsInOrder()) {
            settleThrough(ticket.sequence, null);
        } else {
            settle(ticket, null, null);
            tickets.remove(ticket);
            endBatch();
        }
    }

    /** Collects every command up to a sequence number, all of which have ended or been lost to {@code failure}. */
    void settleThrough(long sequence, @Nullable ClException failure) {
        int count = 0;
        while (count < tickets.size() && tickets.get(count).sequence <= sequence) {
            count++;
        }
        if (count == 0) {
            return;
        }
        List<Ticket> ended = tickets.subList(0, count);
        long now = System.nanoTime();
        @Nullable Timing[] timings = failure == null && lane.endsInOrder() ? timings(ended) : new Timing[count];
        for (int i = 0; i < count; i++) {
            ended.get(i).observed = now;
            settle(ended.get(i), timings[i], failure);
        }
        ended.clear();
        endBatch();
    }

    private @Nullable Timing[] timings(List<Ticket> ended) {
        List<Handle.Event> events = new ArrayList<>(ended.size());
        for (int i = 0; i < ended.size(); i++) {
            if (!ended.get(i).needsTiming()) {
                return new Timing[ended.size()];
            }
            events.add(requireNonNull(ended.get(i).handle));
        }
        return engine.driver.events().timings(events);
    }

    private void settleFirst(int count) {
        settleThrough(tickets.get(count - 1).sequence, null);
    }

    private void settle(Ticket ticket, @Nullable Timing known, @Nullable ClException queueFailure) {
        Operation operation = requireNonNull(ticket.order).operation;

        ClException inherited = inheritedFailure(ticket, operation);
        ClException failure =
                inherited != null ? inherited : ticket.nativeFailure != null ? ticket.nativeFailure : queueFailure;
        Timing timing = null;
        if (failure == null) {
            try {
                timing = mended(known != null ? known : result(ticket), operation);
            } catch (ClException e) {
                failure = lane.lateFailure(e);
            }
        }
        if (failure == null) {
            ticket.succeed(timing);
        } else {
            if (operation instanceof Operation.OnDevice device && device.borrowsHostMemory()) {
                // A failed query does not prove that the driver has let go of the memory.
                lane.finishQuietly();
            }
            lane.fail(ticket, failure, inherited == null);
        }
        if (lane.endsInOrder()) {
            lane.noteFinished(ticket.sequence);
        }
    }

    private @Nullable ClException inheritedFailure(Ticket ticket, Operation operation) {
        for (Ticket dependency : ticket.nativeDependencies) {
            Handle.Event event = dependency.isDone() ? null : dependency.handle;
            int status =
                    event == null ? EventCalls.COMPLETE : engine.driver.events().status(event);
            if (status < EventCalls.COMPLETE) {
                return Codes.exception(dependency.name, status);
            }
            if (dependency.failure() != null) {
                return dependency.failure();
            }
        }
        return ticket.independent ? null : lane.setback.ahead(operation, ticket.sequence);
    }

    private @Nullable Timing result(Ticket ticket) {
        Handle.Event event = requireNonNull(ticket.handle);
        boolean timed = ticket.isTimed();
        if (lane.isShared() || !timed) {
            // Returns at once, and is the only call that reports a failed command on every driver.
            engine.driver.events().await(event);
        }
        return timed ? engine.driver.events().timing(event) : null;
    }

    /** Intel's CPU runtime leaves the first timestamp of a marker at zero. */
    private static @Nullable Timing mended(@Nullable Timing timing, Operation operation) {
        return timing != null && timing.queued() == 0 && operation instanceof Marker
                ? new Timing(timing.submitted(), timing.submitted(), timing.started(), timing.ended())
                : timing;
    }
}
