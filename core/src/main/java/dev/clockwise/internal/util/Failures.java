package dev.clockwise.internal.util;

import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Runs every step of a clean-up, whichever fail, and then throws the first failure. */
public final class Failures {
    private @Nullable Throwable first;

    public void attempt(Runnable step) {
        try {
            step.run();
        } catch (RuntimeException | Error e) {
            add(e);
        }
    }

    public void add(Throwable failure) {
        if (first == null) {
            first = failure;
        } else if (!first.equals(failure)) {
            first.addSuppressed(failure);
        }
    }

    public void throwFirst() {
        if (first != null) {
            throw unchecked(first);
        }
    }

    /** Returns an exception to throw for whatever came out of a method handle or another thread. */
    public static RuntimeException unchecked(Throwable thrown) {
        if (thrown instanceof Error error) {
            throw error;
        }
        return thrown instanceof RuntimeException exception ? exception : new IllegalStateException(thrown);
    }

    /** Runs a step; if it fails, undoes the steps before it. */
    public static void runOrUndo(Runnable step, Runnable undo) {
        orUndo(
                () -> {
                    step.run();
                    return step;
                },
                undo);
    }

    /** Returns what {@code step} makes; if it fails, undoes the steps before it. */
    public static <T> T orUndo(Supplier<T> step, Runnable undo) {
        try {
            return step.get();
        } catch (RuntimeException | Error e) {
            try {
                undo.run();
            } catch (RuntimeException suppressed) {
                e.addSuppressed(suppressed);
            }
            throw e;
        }
    }
}
