package dev.clockwise.profiling.internal.record;

import dev.clockwise.profiling.model.CommandStats;
import dev.clockwise.profiling.model.Profile;
import dev.clockwise.profiling.model.Stats;
import dev.clockwise.trace.CommandInfo;
import dev.clockwise.trace.CommandKind;
import dev.clockwise.trace.CommandRecord;
import dev.clockwise.trace.LaunchShape;
import dev.clockwise.trace.Timing;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Collects the commands of one name and kind on one queue. */
final class Row {
    private static final int MAX_SHAPES = 32;

    final String name;
    final CommandKind kind;
    final Places.Track queue;

    private final @Nullable SplittableRandom sampling;
    private final Durations first = new Durations();
    private final Durations queueDelay = new Durations();
    private final Durations startDelay = new Durations();
    // By launch shape, or by size for a transfer.
    private final Map<Object, Variant> variants = new LinkedHashMap<>();
    private final Variant rest;
    private long count;
    private long failed;
    private long bad;
    private long bytes;

    /** The runs that should all take the same time. */
    final class Variant {
        private final Durations steady = new Durations();
        // Runs with other scalar arguments may take far longer, so the first few sets of those are sampled apart.
        private final Map<Long, Sampler> samplers = new HashMap<>();
        private final @Nullable Sampler others = sampling == null ? null : new Sampler(sampling);
        private long firstNanos;

        Row row() {
            return Row.this;
        }

        private @Nullable Sampler sampler(CommandInfo command) {
            if (sampling == null) {
                return null;
            }
            Sampler own = samplers.get(command.scalars());
            return own != null
                    ? own
                    : samplers.size() >= MAX_SHAPES
                            ? others
                            : samplers.computeIfAbsent(command.scalars(), key -> new Sampler(sampling));
        }

        boolean issue(CommandInfo command, boolean isFirst) {
            Sampler sampler = sampler(command);
            boolean timed = sampler == null || sampler.shouldTime(isFirst);
            if (!timed) {
                count++;
                bytes += command.bytes();
            }
            return timed;
        }

        /** Takes a finished command, with its timestamps unless it has none or they are bad. */
        void finish(CommandRecord record, @Nullable Timing timing) {
            count++;
            long nanos = timing == null ? -1 : timing.ended() - timing.started();
            Sampler sampler = sampler(record.command());
            if (sampler != null) {
                sampler.finished(record.first(), nanos);
            }
            if (timing == null) {
                failed += record.failed() ? 1 : 0;
                bad += record.timing() == null ? 0 : 1;
                return;
            }
            bytes += record.command().bytes();
            (record.first() ? first : steady).add(nanos);
            firstNanos += record.first() ? nanos : 0;
            queueDelay.add(timing.submitted() - timing.queued());
            startDelay.add(Math.max(0, timing.started() - timing.submitted()));
        }

        private long total() {
            return others == null
                    ? firstNanos + steady.total()
                    : others.estimatedTotal()
                            + samplers.values().stream()
                                    .mapToLong(Sampler::estimatedTotal)
                                    .sum();
        }
    }

    Row(String name, CommandKind kind, Places.Track queue, @Nullable SplittableRandom sampling) {
        this.name = name;
        this.kind = kind;
        this.queue = queue;
        this.sampling = sampling;
        this.rest = new Variant();
    }

    Variant variant(CommandInfo command) {
        Object key = command.shape() != null ? command.shape() : (Object) command.bytes();
        Variant known = variants.get(key);
        return known != null
                ? known
                : variants.size() >= MAX_SHAPES ? rest : variants.computeIfAbsent(key, k -> new Variant());
    }

    /** A variant at one moment. */
    private record Frozen(@Nullable Object key, long total, Supplier<Stats> steady) {}

    /** Returns its statistics up to now, to be worked out while more is added. */
    Function<Totals, CommandStats> freeze() {
        List<Frozen> frozen = new ArrayList<>(List.of(new Frozen(null, rest.total(), rest.steady.freeze())));
        variants.forEach((key, variant) -> frozen.add(new Frozen(key, variant.total(), variant.steady.freeze())));
        long countNow = count;
        long failedNow = failed;
        long badNow = bad;
        long bytesNow = bytes;
        Supplier<Stats> firstNow = first.freeze();
        Supplier<Stats> queueDelayNow = queueDelay.freeze();
        Supplier<Stats> startDelayNow = startDelay.freeze();
        return totals -> new CommandStats(
                name,
                kind,
                queue.device.name,
                queue.name,
                countNow,
                failedNow,
                badNow,
                bytesNow,
                firstNow.get(),
                frozen.stream().map(variant -> variant.steady.get()).reduce(Stats.EMPTY, Stats::plus),
                queueDelayNow.get(),
                startDelayNow.get(),
                frozen.stream().mapToLong(Frozen::total).sum(),
                totals.get(Totals.Of.PREPARATION, this),
                totals.get(Totals.Of.BLOCKED_OTHERWISE, this) + totals.get(Totals.Of.BLOCKED_IN_TRANSFER, this),
                totals.get(Totals.Of.BLOCKED_IN_TRANSFER, this),
                shapes(frozen));
    }

    private List<CommandStats.Shape> shapes(List<Frozen> frozen) {
        List<CommandStats.Shape> shapes = new ArrayList<>();
        for (Frozen variant : frozen) {
            if (variant.key instanceof LaunchShape shape && !name.equals(Profile.OTHER)) {
                long items = shape.global().volume();
                long groups = shape.group() == null ? 0 : items / shape.group().volume();
                shapes.add(
                        new CommandStats.Shape(shape.toString(), items, groups, variant.total, variant.steady.get()));
            }
        }
        return shapes;
    }
}
