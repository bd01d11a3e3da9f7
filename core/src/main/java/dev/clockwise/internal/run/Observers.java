package dev.clockwise.internal.run;

import dev.clockwise.trace.Activity;
import dev.clockwise.trace.CallRecord;
import dev.clockwise.trace.CommandInfo;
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
public final class Observers {
    static final Observer[] NONE = {};

    private final Engine engine;
    private volatile Observer[] all = NONE;
    private volatile boolean timesHost;

    Observers(Engine engine) {
        this.engine = engine;
    }

    public Subscription subscribe(Listener listener) {
        Observer observer = new Observer(listener);
        engine.runLocked(() -> {
            engine.requireOpen();
            Resources live = engine.driver.resources();
            live.handles().forEach((kind, handles) -> {
                if (kind != ResourceKind.EVENT) {
                    observer.tell(l -> l.resourcesChanged(kind, handles, live.bytes(kind)));
                }
            });
            replace(observers -> Stream.concat(observers, Stream.of(observer)));
        });
        return new Subscription() {
            @Override
            public void poll() {
                engine.runIfFree(() -> engine.lanes.forEach(Lane::poll));
            }

            @Override
            public boolean isContextOpen() {
                return !engine.isClosed();
            }

            @Override
            public void close() {
                poll();
                observer.mute();
                replace(observers -> observers.filter(other -> other != observer));
            }
        };
    }

    private synchronized void replace(UnaryOperator<Stream<Observer>> change) {
        all = change.apply(Arrays.stream(all)).toArray(Observer[]::new);
        timesHost = Arrays.stream(all).anyMatch(Observer::timesHost);
        engine.driver.reportTo(all.length == 0 ? null : new DriverListener());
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
    long beginWait(Activity activity, @Nullable QueueInfo queue) {
        long start = clock();
        if (start != 0) {
            for (Observer observer : all) {
                if (observer.timesHost()) {
                    observer.tell(listener -> listener.waitBegan(activity, queue, start));
                }
            }
        }
        return start;
    }

    void contextCloses() {
        for (Observer observer : all) {
            observer.tell(Listener::contextCloses);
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
        for (Observer observer : all) {
            if (observer.timesHost()) {
                observer.tell(listener -> listener.spanEnded(span));
            }
        }
        return span.end();
    }

    /** Announces a command, and returns who wants it timed. */
    Observer[] announce(Order order, QueueInfo queue, boolean first) {
        Observer[] observers = all;
        if (observers.length == 0) {
            return NONE;
        }
        CommandInfo command = order.info();
        if (observers.length == 1) {
            return observers[0].wantsTiming(command, queue, first) ? observers : NONE;
        }
        return Arrays.stream(observers)
                .filter(observer -> observer.wantsTiming(command, queue, first))
                .toArray(Observer[]::new);
    }

    private final class DriverListener implements Listener {
        @Override
        public boolean timesHost() {
            return timesHost;
        }

        @Override
        public void callReturned(CallRecord record) {
            for (Observer observer : all) {
                if (observer.timesHost()) {
                    observer.tell(listener -> listener.callReturned(record));
                }
            }
        }

        @Override
        public void resourcesChanged(ResourceKind kind, long handles, long bytes) {
            for (Observer observer : all) {
                observer.tell(listener -> listener.resourcesChanged(kind, handles, bytes));
            }
        }
    }
}
