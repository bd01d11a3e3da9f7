package dev.clockwise.profiling.benchmark;

import dev.clockwise.Command;
import dev.clockwise.Event;
import dev.clockwise.Queue;
import dev.clockwise.profiling.internal.record.Durations;
import dev.clockwise.trace.DeviceInfo;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Times one variant on a queue. */
final class Runner implements Subject {
    /** A time of fewer clock steps than this is too coarse to show 1%. */
    private static final int LEAST_STEPS = 200;

    private static final int MAX_BATCH = 256;
    /** A longer run leaves nothing of the conditions before it, and needs no run to lead in. */
    private static final long SELF_WARMING_NANOS = 5_000_000;

    private static final int IDLE_MILLIS = 20;

    final Variant variant;

    private final Setup setup;
    private final Queue queue;
    private final Waits waits;
    private final @Nullable Command evictCaches;
    private final ClockStep clockStep = new ClockStep();
    private double lastNanos;
    private int batch = 1;
    private long firstExecutionNanos;
    private long firstWallNanos;

    Runner(Setup setup, Variant variant, @Nullable Command evictCaches) {
        this.setup = setup;
        this.queue = setup.queue();
        this.waits = setup.waits();
        this.variant = variant;
        this.evictCaches = evictCaches;
    }

    /** Makes the first run, which is kept apart from all others. */
    void runFirst() {
        setup.before().forEach(queue::enqueue);
        waits.finish();
        long start = System.nanoTime();
        lastNanos = timeOneRun();
        firstWallNanos = System.nanoTime() - start;
        firstExecutionNanos = (long) lastNanos;
    }

    /** Runs it without timing. */
    void runOnce() {
        setup.before().forEach(queue::enqueue);
        variant.commands().forEach(queue::enqueue);
    }

    /** Returns how many runs must be timed as one for the device's clock to resolve them. */
    int neededBatch() {
        if (setup.mode() != Mode.BACK_TO_BACK || !setup.before().isEmpty() || lastNanos > SELF_WARMING_NANOS) {
            return 1;
        }
        double nanos = Statistics.median(burst(5));

        return (int) Math.max(1, Math.min(MAX_BATCH, Math.ceil(LEAST_STEPS * clockStep.divisor() / nanos)));
    }

    /** Sets the runs in a batch. Variants that are compared share it, since a batch includes the gaps between its runs. */
    void useBatch(int runs) {
        batch = (int) Math.max(1, Math.min(runs, SELF_WARMING_NANOS / lastNanos));
    }

    @Override
    public double[] burst(int samples) {
        waits.requireNotCancelled();
        if (setup.mode() != Mode.COLD_CACHE && lastNanos < SELF_WARMING_NANOS) {
            prepare();
            variant.commands().forEach(queue::enqueue);
        }
        List<Event[]> runs = new ArrayList<>();
        for (int i = 0; i < Math.max(1, samples / batch); i++) {
            prepare();
            runs.add(batch == 1 ? submitAll() : submitBatch());
        }
        waits.finish(last(runs.getLast()));
        double[] times = runs.stream()
                .mapToDouble(run -> batch == 1 ? execution(run) : span(run) / batch)
                .toArray();
        lastNanos = times[times.length - 1];
        return times;
    }

    @Override
    public double stepNanos() {
        return batch == 1 ? (double) clockStep.atMost() : (double) clockStep.divisor() / batch;
    }

    private void prepare() {
        setup.before().forEach(queue::enqueue);
        if (evictCaches != null) {
            queue.enqueue(evictCaches);
        }
        if (setup.mode() == Mode.ONE_AT_A_TIME) {
            waits.finish();
        }
    }

    private double timeOneRun() {
        Event[] run = submitAll();
        waits.awaitEnd(last(run));
        return execution(run);
    }

    private static Event last(Event[] run) {
        return run[run.length - 1];
    }

    private Event[] submitAll() {
        return variant.commands().stream().map(queue::submit).toArray(Event[]::new);
    }

    private Event[] submitBatch() {
        List<Command> commands = variant.commands();
        Event first = queue.submit(commands.get(0));
        for (int i = 1; i < batch * commands.size() - 1; i++) {
            queue.enqueue(commands.get(i % commands.size()));
        }
        return new Event[] {first, queue.submit(commands.get(commands.size() - 1))};
    }

    private double execution(Event[] run) {
        long nanos = 0;
        for (Event event : run) {
            long own = event.timing().execution().toNanos();
            if (own < 0) {
                throw new IllegalStateException(
                        "Cannot measure " + variant.name() + ": the driver says that it ended before it started");
            }
            clockStep.add(own);
            nanos += own;
        }
        return (double) Math.max(1, nanos);
    }

    private static double span(Event[] ends) {
        return (double) Math.max(1, ends[1].timing().ended() - ends[0].timing().started());
    }

    /** Returns the times of a few runs that each follow a pause. */
    double[] afterIdling() {
        return IntStream.range(0, 3)
                .mapToDouble(i -> {
                    setup.before().forEach(queue::enqueue);
                    waits.finish();
                    LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(IDLE_MILLIS));
                    return timeOneRun();
                })
                .toArray();
    }

    Measurement result(Series series, Measurement.Stop stop, double[] afterIdling) {
        double[] samples = series.samples();
        Estimate median = Statistics.medianOfSeries(samples).widenedBy(series.coarseness());
        Durations all = new Durations();
        Arrays.stream(samples).forEach(nanos -> all.add(Math.round(nanos)));
        DeviceInfo device = queue.device().info();
        return new Measurement(
                variant.name(),
                device.name(),
                device.platform(),
                device.driverVersion(),
                setup.mode(),
                batch,
                median,
                all.stats(),
                firstExecutionNanos,
                firstWallNanos,
                stop,
                Stream.of(
                                Caveats.drift(samples),
                                Caveats.twoModes(samples),
                                Caveats.wakeUp(median.value(), afterIdling))
                        .flatMap(Optional::stream)
                        .toList(),
                setup.items(),
                setup.bytes() > 0
                        ? setup.bytes()
                        : variant.commands().stream()
                                .mapToLong(command -> command.info().bytes())
                                .sum(),
                List.of(new Measurement.Run(Measurement.PROCESS, median.value(), Statistics.spread(samples))),
                Arrays.stream(Statistics.blockMedians(samples, 100)).boxed().toList());
    }
}
