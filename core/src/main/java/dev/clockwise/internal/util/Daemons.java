package dev.clockwise.internal.util;

import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Makes the library's threads, none of which keeps a JVM alive. */
public final class Daemons {
    private Daemons() {}

    public static Thread thread(String job, Runnable body) {
        Thread thread = new Thread(body, "clockwise-" + job);
        thread.setDaemon(true);
        return thread;
    }

    public static <T> T call(String job, Supplier<T> body) {
        return call(job, 0, body);
    }

    /** Returns what a new thread works out, or throws what it did. A virtual caller parks meanwhile. */
    public static <T> T call(String job, long stackBytes, Supplier<T> body) {
        FutureTask<T> task = new FutureTask<>(body::get);
        Thread thread = new Thread(null, task, "clockwise-" + job, stackBytes);
        thread.setDaemon(true);
        thread.start();
        join(thread);
        return resultOf(task);
    }

    /** Returns what another thread has worked out, or throws what that did. */
    public static <T> T resultOf(Future<T> task) {
        if (task.state() == Future.State.FAILED) {
            Throwable thrown = task.exceptionNow();
            // The caller's frames say where it came from, and the source launcher fails on a trace without them.
            thrown.setStackTrace(Stream.of(thrown, new Throwable())
                    .flatMap(part -> Stream.of(part.getStackTrace()))
                    .toArray(StackTraceElement[]::new));
            throw Failures.unchecked(thrown);
        }
        return task.resultNow();
    }

    /** Waits for a thread to end; an interrupt is kept for the caller. */
    public static void join(Thread thread) {
        boolean interrupted = false;
        while (thread.isAlive()) {
            try {
                thread.join();
            } catch (InterruptedException e) {
                interrupted = true;
            }
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }
}
