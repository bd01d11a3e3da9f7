package dev.clockwise.internal.queue;

import dev.clockwise.internal.context.NativeContext;
import dev.clockwise.internal.util.Daemons;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** One of a context's threads, started when it is first needed. Nothing that is thrown ends it: that stops the context instead. */
abstract class Worker implements Runnable {
    private static final long RECOVERY_NANOS = 10_000_000;

    final NativeContext context;
    private final String job;
    private volatile @Nullable Thread thread;
    private volatile boolean woken;
    private volatile boolean stopped;

    Worker(NativeContext context, String job) {
        this.context = context;
        this.job = job;
    }

    /** Does a round of work without the lock, and returns how long to sleep unless woken. */
    abstract long work();

    /** May be called under any context's lock. */
    final void wake() {
        woken = true;
        Thread running = thread;
        if (running == null) {
            start();
        } else {
            LockSupport.unpark(running);
        }
    }

    private synchronized void start() {
        if (thread == null && !stopped) {
            Thread made = Daemons.thread(job, this);
            made.start();
            thread = made;
        }
        LockSupport.unpark(thread);
    }

    @Override
    public final void run() {
        while (!stopped) {
            long pause = RECOVERY_NANOS;
            woken = false;
            try {
                pause = work();
            } catch (RuntimeException | Error e) {
                context.breakDownUnheard(e);
            }
            if (!woken && !stopped) {
                // An interrupt that was left set would end every sleep at once.
                Thread.interrupted();
                LockSupport.parkNanos(pause);
            }
        }
    }

    final synchronized void stop() {
        stopped = true;
        LockSupport.unpark(thread);
    }

    /** Returns whether it was stopped, and its thread is gone. */
    final boolean isGone() {
        Thread running = thread;
        return stopped && (running == null || !running.isAlive());
    }

    final void stopAndJoin() {
        stop();
        Thread running = thread;
        if (running != null) {
            Daemons.join(running);
        }
    }
}
