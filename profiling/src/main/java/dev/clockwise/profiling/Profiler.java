package dev.clockwise.profiling;

import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.CheckReturnValue;
import dev.clockwise.Context;
import dev.clockwise.profiling.internal.record.Recording;
import dev.clockwise.profiling.model.Timeline;
import dev.clockwise.trace.Subscription;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * Times every command and call of one or more contexts, from when it is attached until it is closed. It is safe to share
 * between threads, and its memory is bounded however long it runs.
 */
public final class Profiler implements AutoCloseable {
    private final Recording recording;
    private final List<Subscription> contexts = new ArrayList<>();
    private volatile @Nullable Report last;

    private Profiler(Options options, Context... observed) {
        if (observed.length == 0) {
            throw new IllegalArgumentException("A profiler needs at least one context");
        }
        Recording.prepare();
        this.recording = new Recording(options.sampled, options.timelineLimit, System.nanoTime());
        try {
            Arrays.stream(observed).distinct().forEach(context -> contexts.add(context.listen(recording)));
        } catch (RuntimeException | Error e) {
            contexts.forEach(Subscription::close);
            throw e;
        }
    }

    /** Starts profiling. Several contexts share one report and one timeline. */
    public static Profiler attach(Context... contexts) {
        return options().attach(contexts);
    }

    /** Returns the default options, to change and then {@linkplain Options#attach attach}. */
    public static Options options() {
        return new Options(false, Timeline.DEFAULT_LIMIT);
    }

    /** How to profile. Immutable. */
    @CheckReturnValue
    public static final class Options {
        private final boolean sampled;
        private final int timelineLimit;

        private Options(boolean sampled, int timelineLimit) {
            this.sampled = sampled;
            this.timelineLimit = timelineLimit;
        }

        /**
         * Returns options for a profiler that is cheap enough to leave on. It counts every command but times only some: all of a
         * launch shape that is new or was last seen long, and of short ones a random few. Totals are then estimates, and host time
         * is not accounted for.
         */
        public Options sampled() {
            return new Options(true, timelineLimit);
        }

        /** Returns options that keep this many commands, and as many host calls, for the timeline. Statistics cover all. */
        public Options timelineLimit(int entries) {
            if (entries < 0) {
                throw new IllegalArgumentException("A timeline cannot have " + entries + " entries");
            }
            return new Options(sampled, entries);
        }

        /** Starts profiling. */
        public Profiler attach(Context... contexts) {
            return new Profiler(this, contexts);
        }
    }

    /** A named stretch of the application's own code, which ends when it is first closed. */
    public interface HostRegion extends AutoCloseable {
        @Override
        void close();
    }

    /** Starts a named region, which appears in the report's table and timeline. Regions may nest. */
    @CheckReturnValue
    public HostRegion region(String name) {
        requireNonNull(name, "name");
        long start = System.nanoTime();
        AtomicBoolean open = new AtomicBoolean(true);
        return () -> {
            if (open.getAndSet(false) && last == null) {
                recording.regionEnded(name, start, System.nanoTime());
            }
        };
    }

    /**
     * Returns a snapshot. It never waits for the device: it takes in what has finished, and {@linkplain Report#pending() says} how
     * much has not. It still works after the profiler or the context is closed.
     */
    public Report report() {
        Report closing = last;
        if (closing != null) {
            return closing;
        }
        contexts.forEach(Subscription::poll);
        return Report.of(recording.snapshot(System.nanoTime()));
    }

    /** Stops profiling, without waiting. Closing twice is harmless. */
    @Override
    public synchronized void close() {
        if (last == null) {
            contexts.forEach(Subscription::close);
            last = report();
        }
    }
}
