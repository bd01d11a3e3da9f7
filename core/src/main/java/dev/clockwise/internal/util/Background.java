package dev.clockwise.internal.util;

import static java.util.Objects.requireNonNull;

import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A value that a thread of its own works out. Waiting for it ignores interrupts, and keeps them for the caller. */
public final class Background<T> implements Runnable {
    private final Supplier<T> body;
    private final Thread thread;
    private @Nullable T value;
    private @Nullable Throwable failure;

    private Background(String job, Supplier<T> body) {
        this.body = body;
        this.thread = Daemons.thread(job, this);
    }

    public static <T> Background<T> start(String job, Supplier<T> body) {
        Background<T> background = new Background<>(job, body);
        background.thread.start();
        return background;
    }

    @Override
    public void run() {
        try {
            value = body.get();
        } catch (RuntimeException | Error e) {
            failure = e;
        }
    }

    public void await() {
        Daemons.join(thread);
    }

    /** Waits, and returns the value or throws what the thread did. */
    public T result() {
        await();
        if (failure != null) {
            throw Failures.unchecked(failure);
        }
        return requireNonNull(value);
    }
}
