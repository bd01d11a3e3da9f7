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
import java.util.Arrays;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The listeners of one context. With none, each question costs one branch. */
public final class Listeners {
    private static final Subscriber[] NONE = {};

    private final Driver driver;
    private volatile Subscriber[] all = NONE;
    private volatile boolean timesHost;

    Listeners(Driver driver) {
        this.driver = driver;
    }

    /** Those who want one command timed, and whether it is the first launch of its kind. */
    public static final class Audience {
        public static final Audience NOBODY = new Audience(NONE, false);

        private final Subscriber[] subscribers;
        private final boolean first;

        private Audience(Subscriber[] subscribers, boolean first) {
            this.subscribers = subscribers;
            this.first = first;
        }

        public boolean isEmpty() {
            return subscribers.length == 0;
        }

        public boolean first() {
            return first;
        }

        public void commandFinished(CommandRecord record) {
            for (Subscriber subscriber : subscribers) {
                subscriber.tell(listener -> listener.commandFinished(record));
            }
        }
    }

    public boolean isEmpty() {
        return all.length == 0;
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
        all = change.apply(Arrays.stream(all)).toArray(Subscriber[]::new);
        timesHost = Arrays.stream(all).anyMatch(Subscriber::timesHost);
        driver.reportTo(all.length == 0 ? null : new DriverListener());
    }

    /** Returns the time at which a span starts, or 0 if nobody wants spans. */
    public long clock() {
        return timesHost ? System.nanoTime() : 0;
    }

    /** Ends the span that began at {@code start}, and returns the time at which the next may start. */
    public long span(Activity activity, String subject, @Nullable QueueInfo queue, long start) {
        return start == 0 ? 0 : emit(new Span(activity, subject, queue, start, System.nanoTime(), null));
    }

    /** Ends the span of a build or an allocation. */
    public void spanOf(Activity activity, String subject, long start, @Nullable Contents contents) {
        if (start != 0) {
            emit(new Span(activity, subject, null, start, System.nanoTime(), contents));
        }
    }

    /** Returns what {@link #clock} does, for a span that may last long enough for a report to be made meanwhile. */
    public long beginWait(Activity activity, @Nullable QueueInfo queue) {
        long start = clock();
        if (start != 0) {
            for (Subscriber subscriber : all) {
                if (subscriber.timesHost()) {
                    subscriber.tell(listener -> listener.waitBegan(activity, queue, start));
                }
            }
        }
        return start;
    }

    void contextCloses() {
        for (Subscriber subscriber : all) {
            subscriber.tell(Listener::contextCloses);
        }
    }

    /** Runs {@code body} as one span. */
    public <T extends @Nullable Object> T timed(
            Activity activity, String subject, @Nullable QueueInfo queue, Supplier<T> body) {
        long start = clock();
        try {
            return body.get();
        } finally {
            span(activity, subject, queue, start);
        }
    }

    private long emit(Span span) {
        for (Subscriber subscriber : all) {
            if (subscriber.timesHost()) {
                subscriber.tell(listener -> listener.spanEnded(span));
            }
        }
        return span.end();
    }

    /** Announces a command, and returns who wants it timed. */
    public Audience announce(CommandInfo command, QueueInfo queue, boolean first) {
        Subscriber[] subscribers = all;
        Subscriber[] wanting = new Subscriber[subscribers.length];
        int count = 0;
        for (Subscriber subscriber : subscribers) {
            if (subscriber.wantsTiming(command, queue, first)) {
                wanting[count++] = subscriber;
            }
        }
        return count == 0
                ? Audience.NOBODY
                : new Audience(count == wanting.length ? wanting : Arrays.copyOf(wanting, count), first);
    }

    private final class DriverListener implements Listener {
        @Override
        public boolean timesHost() {
            return timesHost;
        }

        @Override
        public void callReturned(CallRecord record) {
            for (Subscriber subscriber : all) {
                if (subscriber.timesHost()) {
                    subscriber.tell(listener -> listener.callReturned(record));
                }
            }
        }

        @Override
        public void resourcesChanged(ResourceKind kind, long handles, long bytes) {
            for (Subscriber subscriber : all) {
                subscriber.tell(listener -> listener.resourcesChanged(kind, handles, bytes));
            }
        }
    }
}
