package dev.clockwise.internal.signal;

import dev.clockwise.internal.util.CallMemory;
import dev.clockwise.internal.util.Daemons;
import java.util.function.Supplier;

/**
 * The guard for processes that may not use seccomp: a second thread keeps putting the JVM's handlers back while a driver
 * starts. That shortens the dangerous moment but cannot remove it.
 */
final class HandlerRestorer {
    // HUP, INT, QUIT, ILL, TRAP, ABRT, BUS, FPE, USR1, SEGV, USR2, PIPE, TERM, XCPU, XFSZ and SYS.
    private static final int[] SIGNALS = {1, 2, 3, 4, 5, 6, 7, 8, 10, 11, 12, 13, 15, 24, 25, 31};
    private static final int SIGACTION_WORDS = 32;

    private final long[] saved = new long[SIGNALS.length];
    private volatile boolean done;

    private HandlerRestorer(CallMemory memory) {
        for (int i = 0; i < SIGNALS.length; i++) {
            saved[i] = memory.reserve(SIGACTION_WORDS);
            Libc.call("sigaction", SIGNALS[i], 0, saved[i]);
        }
    }

    static <T> T run(Supplier<T> body) {
        try (CallMemory memory = new CallMemory(SIGNALS.length * SIGACTION_WORDS)) {
            return new HandlerRestorer(memory).restoreDuring(body);
        }
    }

    private <T> T restoreDuring(Supplier<T> body) {
        Thread thread = Daemons.thread("signal-restorer", this::restoreUntilDone);
        thread.start();
        try {
            return body.get();
        } finally {
            done = true;
            Daemons.join(thread);
            restore();
        }
    }

    private void restoreUntilDone() {
        while (!done) {
            restore();
        }
    }

    private void restore() {
        for (int i = 0; i < SIGNALS.length; i++) {
            Libc.call("sigaction", SIGNALS[i], saved[i], 0);
        }
    }
}
