package dev.clockwise.internal.queue;

import dev.clockwise.trace.Activity;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** A command's future, whose waits are shown to listeners as any other wait for the command is. */
final class WatchedFuture<T> extends CompletableFuture<T> {
    private final Completion command;

    WatchedFuture(Completion command) {
        this.command = command;
    }

    @Override
    public T join() {
        long start = begin();
        try {
            return super.join();
        } finally {
            end(start);
        }
    }

    @Override
    public T get() throws InterruptedException, ExecutionException {
        long start = begin();
        try {
            return super.get();
        } finally {
            end(start);
        }
    }

    @Override
    public T get(long timeout, TimeUnit unit) throws InterruptedException, ExecutionException, TimeoutException {
        long start = begin();
        try {
            return super.get(timeout, unit);
        } finally {
            end(start);
        }
    }

    private long begin() {
        return command.context.listeners().beginWait(Activity.WAIT, command.queueInfo());
    }

    private void end(long start) {
        command.context.listeners().span(Activity.WAIT, command.name, command.queueInfo(), start);
    }
}
