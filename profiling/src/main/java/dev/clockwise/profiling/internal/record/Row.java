package dev.clockwise.profiling.internal.record;

import dev.clockwise.profiling.model.CommandStats;
import dev.clockwise.profiling.model.Phase;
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
import java.util.function.Supplier;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Collects the commands of one name and kind on one queue. */
final class Row {
    private static final int MAX_SHAPES = 32;
    private static final int USUAL_GROUP = 256;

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

    /** In a sampled profile, the steady runs with the weight of those that each stands for. */
    private final Durations weighted = new Durations();

    private final CallSites sites = new CallSites();
    private final Tally enqueued;
    private final Tally running;
    private long privateBytes;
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
            sites.note();
            privateBytes = Math.max(privateBytes, command.privateBytes());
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
            enqueued.add(record.issueStart(), 1);
            long nanos = timing == null ? -1 : timing.ended() - timing.started();
            Sampler sampler = sampler(record.command());
            int weight = sampler == null ? 1 : sampler.finished(record.first(), nanos);
            if (sampler != null && timing != null && !record.first()) {
                weighted.add(nanos, weight);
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
            return others == null ? firstNanos + steady.total() : sum(Sampler::estimatedTotal);
        }

        private long sum(ToLongFunction<Sampler> figure) {
            return Stream.concat(Stream.ofNullable(others), samplers.values().stream())
                    .mapToLong(figure)
                    .sum();
        }
    }

    Row(String name, CommandKind kind, Places.Track queue, @Nullable SplittableRandom sampling, long origin) {
        this.enqueued = new Tally(origin);
        this.running = new Tally(origin);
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

    void ran(long start, long end) {
        running.addLength(start, end);
    }

    /** A variant at one moment. */
    private record FrozenVariant(@Nullable Object key, long total, long error, Supplier<Stats> steady) {
        FrozenVariant(@Nullable Object key, Variant variant) {
            this(key, variant.total(), variant.sum(Sampler::error), variant.steady.freeze());
        }
    }

    /** Its figures up to now, to be worked out while more is added. */
    final class Frozen {
        private final List<FrozenVariant> parts = new ArrayList<>(List.of(new FrozenVariant(null, rest)));
        private final long countNow = count;
        private final long failedNow = failed;
        private final long badNow = bad;
        private final long bytesNow = bytes;
        private final long privateBytesNow = privateBytes;
        private final Supplier<Stats> firstNow = first.freeze();
        private final Supplier<Stats> weightedNow = weighted.freeze();
        private final Supplier<Stats> queueDelayNow = queueDelay.freeze();
        private final Supplier<Stats> startDelayNow = startDelay.freeze();
        private final Tally enqueuedNow = enqueued.copy();
        private final Tally runningNow = running.copy();
        private final String site = sites.commonest();

        Frozen() {
            variants.forEach((key, variant) -> parts.add(new FrozenVariant(key, variant)));
        }

        CommandStats whole(Totals totals) {
            Stats steady = parts.stream().map(part -> part.steady.get()).reduce(Stats.EMPTY, Stats::plus);
            long blockedInTransfer = totals.get(Totals.Of.BLOCKED_IN_TRANSFER, Row.this);
            return new CommandStats(
                    name,
                    kind,
                    queue.device.name,
                    queue.name,
                    countNow,
                    failedNow,
                    badNow,
                    bytesNow,
                    firstNow.get(),
                    sampling == null ? steady : Durations.reweighted(steady, weightedNow.get()),
                    queueDelayNow.get(),
                    startDelayNow.get(),
                    parts.stream().mapToLong(FrozenVariant::total).sum(),
                    totals.get(Totals.Of.PREPARATION, Row.this),
                    totals.get(Totals.Of.BLOCKED_OTHERWISE, Row.this) + blockedInTransfer,
                    blockedInTransfer,
                    shapes(),
                    site,
                    privateBytesNow,
                    parts.stream().mapToLong(FrozenVariant::error).sum());
        }

        Phase.Share part(ToLongFunction<Tally> slice) {
            return new Phase.Share(
                    name, kind, queue.name, slice.applyAsLong(enqueuedNow), slice.applyAsLong(runningNow));
        }

        private List<CommandStats.Shape> shapes() {
            List<CommandStats.Shape> shapes = new ArrayList<>();
            for (FrozenVariant part : parts) {
                if (part.key instanceof LaunchShape shape && !name.equals(Profile.OTHER)) {
                    long items = shape.global().volume();
                    long groups = shape.group() == null
                            ? 0
                            : Math.ceilDiv(items, shape.group().volume());
                    shapes.add(new CommandStats.Shape(
                            shape.toString(), items, groups, part.total, part.steady.get(), groupSize(shape)));
                }
            }
            return shapes;
        }
    }

    /** Left to itself, a driver takes groups that divide the range. */
    private static long groupSize(LaunchShape shape) {
        if (shape.group() != null) {
            return shape.group().volume();
        }
        long size = 1;
        for (int d = 0; d < shape.dimensions(); d++) {
            long side = USUAL_GROUP / size;
            while (shape.global().get(d) % side != 0) {
                side--;
            }
            size *= side;
        }
        return size;
    }
}
