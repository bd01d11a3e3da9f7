package dev.clockwise.profiling.benchmark;

import dev.clockwise.Command;
import dev.clockwise.Event;
import dev.clockwise.Queue;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executor;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;

/**
 * A benchmark's waits for its queue, which cancelling ends even while a kernel hangs. Nothing ends a wait in the driver, so another
 * thread makes that one. A wait with a time limit would poll instead, and so disturb the kernels that are being timed on a CPU.
 */
record Waits(Queue queue, BooleanSupplier cancelled) {
    private static final long LOOK_MILLIS = 50;
    private static final Executor WAITERS = new ThreadPoolExecutor(
            0,
            Integer.MAX_VALUE,
            1,
            TimeUnit.SECONDS,
            new SynchronousQueue<>(),
            Thread.ofPlatform()
                    .daemon()
                    .inheritInheritableThreadLocals(false)
                    .name("clockwise-benchmark")
                    .factory());

    void requireNotCancelled() {
        if (cancelled.getAsBoolean() || Thread.currentThread().isInterrupted()) {
            throw new CancellationException("The benchmark was cancelled");
        }
    }

    /** Finishes the queue, after which a read or write has nothing to wait for. */
    void finish() {
        finish(queue.submitUntimed(Command.marker()));
    }

    /** Finishes the queue, given the event of its last command. */
    void finish(Event last) {
        awaitEnd(last);
        queue.finish();
    }

    /** Waits until a command has ended, and leaves a failure for the caller to find. */
    void awaitEnd(Event event) {
        CountDownLatch ended = new CountDownLatch(1);
        WAITERS.execute(() -> {
            try {
                event.await();
            } catch (RuntimeException _) {
                // The event and the queue keep it.
            } finally {
                ended.countDown();
            }
        });
        try {
            while (!ended.await(LOOK_MILLIS, TimeUnit.MILLISECONDS)) {
                if (cancelled.getAsBoolean()) {
                    throw abandoned();
                }
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw abandoned();
        }
    }

    private CancellationException abandoned() {
        return new CancellationException("The benchmark was cancelled while it waited for " + queue
                + ". Enqueued commands cannot be stopped: later ones, and closing the context, wait for them.");
    }
}
