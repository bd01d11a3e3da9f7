package dev.clockwise.profiling.internal.record;

import dev.clockwise.profiling.model.Spent;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Charges the time that threads were blocked to what the devices were doing, by the first explanation that fits. */
final class Attribution {
    private static final long WAKE_UP_NANOS = 50_000;

    private final Totals totals;
    private final Group all;
    private final Map<Places.Track, Group> byQueue;
    private final Map<Group, List<Layer>> layersByQueue = new HashMap<>();
    private final List<Layer> anywhere;

    /** One kind of explanation, worked out only if some time is left to explain. Without a charge of its own it takes the command's. */
    private static final class Layer {
        final @Nullable Spent charge;
        private final Supplier<Intervals> source;
        private @Nullable Intervals times;

        Layer(@Nullable Spent charge, Supplier<Intervals> source) {
            this.charge = charge;
            this.source = source;
        }

        Intervals times() {
            if (times == null) {
                times = source.get();
            }
            return times;
        }
    }

    Attribution(List<Execution> commands, Map<Places.Track, Group> byQueue, Totals totals) {
        this.byQueue = byQueue;
        this.totals = totals;
        if (byQueue.size() == 1) {
            this.all = byQueue.values().iterator().next();
        } else {
            this.all = new Group("all");
            all.commands.addAll(commands);
        }
        this.anywhere = List.of(new Layer(null, all::running), preparing(all));
    }

    private Layer preparing(Group group) {
        return new Layer(
                Spent.FIRST_LAUNCH,
                () -> new Intervals(select(group, command -> command.first), this::preparationStart, Execution::start));
    }

    /** Until the command before it ended, a launch was waiting rather than being prepared. */
    private long preparationStart(Execution first) {
        return Math.max(first.submitted(), all.running().lastEndBy(first.start()));
    }

    /** Adds what a first launch cost before it started, inside its enqueue call and after. */
    void notePreparation(Execution first) {
        long afterCall = first.start() - Math.max(preparationStart(first), first.issueEnd);
        totals.add(Totals.Of.PREPARATION, first.row, first.issueEnd - first.issueStart + Math.max(0, afterCall));
    }

    void charge(HostThread.Wait wait) {
        // A call that is not meant to block is explained only by a command that was running.
        List<Layer> layers = wait.otherwise() != Spent.UNEXPLAINED
                ? anywhere
                : layersByQueue.computeIfAbsent(
                        wait.queue() == null ? all : byQueue.getOrDefault(wait.queue(), all), this::layers);
        charge(wait, layers, 0, wait.start(), wait.end());
    }

    private void charge(HostThread.Wait wait, List<Layer> layers, int depth, long from, long to) {
        if (depth == layers.size()) {
            totals.of(wait.otherwise(), wait.thread()).addLength(from, to);
            return;
        }
        Layer layer = layers.get(depth);
        layer.times().visit(from, to, (owner, start, end) -> {
            if (owner == null) {
                charge(wait, layers, depth + 1, start, end);
                return;
            }
            totals.of(layer.charge == null ? owner.charge() : layer.charge, wait.thread())
                    .addLength(start, end);
            if (layer.charge == null) {
                totals.add(
                        wait.inTransfer() ? Totals.Of.BLOCKED_IN_TRANSFER : Totals.Of.BLOCKED_OTHERWISE,
                        owner.row,
                        end - start);
            }
        });
    }

    private List<Layer> layers(Group own) {
        List<Layer> layers =
                new ArrayList<>(own == all ? List.of() : List.of(new Layer(null, own::running), preparing(own)));
        layers.addAll(anywhere);
        layers.add(starting(own));
        layers.add(new Layer(
                null,
                () -> new Intervals(
                        select(own, command -> command.hostDriven),
                        command -> command.issueStart,
                        command -> command.observed)));
        if (own != all) {
            // It may be waiting for a command of another queue, such as the clearing of a new buffer.
            layers.add(starting(all));
        }
        layers.add(new Layer(
                Spent.WAKING_UP,
                () -> new Intervals(own.commands, Execution::end, command -> command.end() + WAKE_UP_NANOS)));
        return layers;
    }

    private static Layer starting(Group group) {
        return new Layer(
                Spent.START_LATENCY,
                () -> new Intervals(
                        select(group, command -> !command.hostDriven),
                        command -> command.issueStart,
                        Execution::start));
    }

    private static List<Execution> select(Group group, Predicate<Execution> condition) {
        return group.commands.stream().filter(condition).toList();
    }
}
