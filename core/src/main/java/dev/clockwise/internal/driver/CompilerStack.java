package dev.clockwise.internal.driver;

import dev.clockwise.internal.util.Daemons;
import dev.clockwise.internal.util.Failures;
import java.util.concurrent.Callable;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;

/**
 * Compilers recurse once for each term of an expression, and overflowing a stack in native code kills the JVM without a trace. So
 * they run on a thread of their own, which also lets a virtual caller park.
 */
final class CompilerStack {
    // Address space: only the pages that are used take memory, until the thread ends.
    private static final long BYTES = 256L << 20;

    private CompilerStack() {}

    /** Makes the call and waits until its thread has ended. An interrupt is kept for the caller. */
    static <T> T call(Callable<T> call) {
        FutureTask<T> task = new FutureTask<>(call);
        Daemons.join(Thread.ofPlatform()
                .name("clockwise-compiler")
                .daemon()
                .stackSize(BYTES)
                .start(task));
        if (task.state() == Future.State.FAILED) {
            throw Failures.unchecked(task.exceptionNow());
        }
        return task.resultNow();
    }
}
