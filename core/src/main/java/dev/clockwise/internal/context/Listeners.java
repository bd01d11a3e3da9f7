package dev.clockwise.internal.context;

import dev.clockwise.internal.driver.Driver;
import dev.clockwise.trace.Activity;
import dev.clockwise.trace.CallRecord;
import dev.clockwise.trace.CommandInfo;
import dev.clockwise.trace.CommandRecord;
import dev.clockwise.trace.Contents;
import dev.clockwise.trace.Listener;
import dev.clockwise.trace.QueueInfo;
import dev.clockwise.trace.ResourceKind;
import dev.clockwise.trace.Resources;
import dev.clockwise.trace.Span;
import dev.clockwise.trace.Subscription;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The listeners of one context. With none, each question costs one branch. */
public final class Listeners implements Listener {
    private final Driver driver;
    private volatile List<Subscriber> all = List.of();
    private volatile List<Subscriber> hostTimers = List.of();

    Listeners(Driver driver) {
        this.driver = driver;
    }

    /** Those who want one command timed, and whether it is the first launch of its kind. */
    public record Audience(List<Subscriber> subscribers, boolean first) {
        public static final Audience NOBODY = new Audience(List.of(), false);

        public boolean isEmpty() {
            return subscribers.isEmpty();
        }

        public void tellFinished(CommandRecord record) {
            tell(subscribers, listener -> listener.commandFinished(record));
        }
    }

    private static void tell(List<Subscriber> subscribers, Consumer<Listener> news) {
        for (int i = 0; i < subscribers.size(); i++) {
            subscribers.get(i).tell(news);
        }
    }

    public boolean isEmpty() {
        return all.isEmpty();
    }

    /** {@code collect} finds the context's commands that have ended. */
    public Subscription subscribe(Listener listener, NativeContext context, Runnable collect) {
        Subscriber subscriber = new Subscriber(listener);
        synchronized (context.lock) {
            context.requireOpen();
            Resources live = driver.resources();
            live.handles().forEach((kind, handles) -> {
                if (kind != ResourceKind.EVENT) {
                    subscriber.tell(l -> l.resourcesChanged(kind, handles, live.bytes(kind)));
                }
            });
            replace(subscribers -> Stream.concat(subscribers, Stream.of(subscriber)));
        }
        return new Subscription() {
            @Override
            public void poll() {
                collect.run();
            }

            @Override
            public boolean isContextOpen() {
                return !context.isClosed();
            }

            @Override
            public void close() {
                poll();
                subscriber.mute();
                replace(subscribers -> subscribers.filter(other -> other != subscriber));
            }
        };
    }

    private synchronized void replace(UnaryOperator<Stream<Subscriber>> change) {
        all = change.apply(all.stream()).toList();
        hostTimers = all.stream().filter(subscriber -> subscriber.timesHost).toList();
        driver.reportTo(all.isEmpty() ? null : this);
    }

    /** Returns the time at which a span starts, or 0 if nobody wants spans. */
    public long clock() {
        return timesHost() ? System.nanoTime() : 0;
    }

    /** Returns what {@link #clock} does, for a span that may last long enough for a report to be made meanwhile. */
    public long beginWait(Activity activity, @Nullable QueueInfo queue) {
        long start = clock();
        if (start != 0) {
            tell(hostTimers, listener -> listener.waitBegan(activity, queue, start));
        }
        return start;
    }

    /** Ends the span that began at {@code start}, and returns the time at which the next may start. */
    public long span(Activity activity, String subject, @Nullable QueueInfo queue, long start) {
        return start == 0 ? 0 : emit(new Span(activity, subject, queue, start, System.nanoTime(), null));
    }

    /** Ends the span of a build or an allocation. */
    public void spanOf(
            Activity activity, String subject, @Nullable QueueInfo queue, long start, @Nullable Contents contents) {
        if (start != 0) {
            emit(new Span(activity, subject, queue, start, System.nanoTime(), contents));
        }
    }

    /** Runs {@code body} as one span. */
    public <T> T timed(Activity activity, String subject, @Nullable QueueInfo queue, Supplier<T> body) {
        long start = clock();
        try {
            return body.get();
        } finally {
            span(activity, subject, queue, start);
        }
    }

    private long emit(Span span) {
        tell(hostTimers, listener -> listener.spanEnded(span));
        return span.end();
    }

    /** Announces a command, and returns who wants it timed. */
    public Audience announce(CommandInfo command, QueueInfo queue, boolean first) {
        List<Subscriber> wanting = new ArrayList<>(0);
        for (Subscriber subscriber : all) {
            if (subscriber.wantsTiming(command, queue, first)) {
                wanting.add(subscriber);
            }
        }
        return new Audience(wanting, first);
    }

    @Override
    public boolean timesHost() {
        return !hostTimers.isEmpty();
    }

    @Override
    public void contextCloses() {
        tell(all, Listener::contextCloses);
    }

    @Override
    public void callReturned(CallRecord record) {
        tell(hostTimers, listener -> listener.callReturned(record));
    }

    @Override
    public void resourcesChanged(ResourceKind kind, long handles, long bytes) {
        tell(all, listener -> listener.resourcesChanged(kind, handles, bytes));
    }
}
