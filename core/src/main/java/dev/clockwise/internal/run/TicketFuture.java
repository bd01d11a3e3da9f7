package dev.clockwise.internal.run;

import dev.clockwise.error.ClException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;

/** A ticket's future. A thread that waits for it first looks for itself, which spares a short command the way through two others. */
final class TicketFuture<T> extends CompletableFuture<T> {
    private final Ticket ticket;
    private final T value;
    private final AtomicInteger joiners = new AtomicInteger();

    TicketFuture(Ticket ticket, T value) {
        this.ticket = ticket;
        this.value = value;
    }

    /** Takes the outcome of the ticket, which is done. */
    void settle() {
        try {
            ticket.throwIfFailed();
        } catch (ClException e) {
            completeExceptionally(e);
            return;
        }
        complete(value);
    }

    @Override
    public T join() {
        pollFor(Polling.EAGER_NANOS);
        return super.join();
    }

    @Override
    public T get() throws InterruptedException, ExecutionException {
        pollFor(Polling.EAGER_NANOS);
        return super.get();
    }

    @Override
    public T get(long timeout, TimeUnit unit) throws InterruptedException, ExecutionException, TimeoutException {
        long nanos = Math.max(0, unit.toNanos(timeout));
        long start = System.nanoTime();
        pollFor(Math.min(nanos, Polling.EAGER_NANOS));
        return super.get(nanos - (System.nanoTime() - start), TimeUnit.NANOSECONDS);
    }

    /** Returns whether a thread is polling, which will then look at the ticket once more. */
    boolean isAttended() {
        return joiners.get() > 0;
    }

    private void pollFor(long nanos) {
        Lane lane = ticket.lane;
        if (lane == null || !mayPoll()) {
            return;
        }
        long start = System.nanoTime();
        joiners.incrementAndGet();
        lane.joiners.incrementAndGet();
        try {
            while (mayPoll() && System.nanoTime() - start < nanos && !ticket.poll()) {
                Polling.giveWay();
            }
        } finally {
            lane.joiners.decrementAndGet();
            joiners.decrementAndGet();
            if (ticket.isDone()) {
                settle();
            }
        }
    }

    /** Continuations belong on the context's pool. */
    private boolean mayPoll() {
        return !isDone() && getNumberOfDependents() == 0;
    }
}
