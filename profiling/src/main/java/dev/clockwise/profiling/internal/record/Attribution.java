package dev.clockwise.profiling.internal.record;

import dev.clockwise.profiling.model.Spent;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Charges the time that threads were blocked to what the devices were doing, by the first explanation that fits. */
final class Attribution {
    private static final long WAKE_UP_NANOS = 50_000;

    private final Totals totals;
    private final List<Execution> all;
    private final Map<Places.Track, List<Execution>> byQueue;
    private final Map<Places.Track, List<Layer>> layersByQueue = new HashMap<>();
    private final Intervals running;
    private final List<Layer> anywhere;

    /** One kind of explanation. Without a charge of its own it takes the command's. */
    private record Layer(Intervals times, @Nullable Spent charge) {}

    Attribution(List<Execution> all, Map<Places.Track, List<Execution>> byQueue, Totals totals) {
        this.all = all;
        this.byQueue = byQueue;
        this.totals = totals;
        this.running = running(all);
        this.anywhere = List.of(new Layer(running, null), preparing(all));
    }

    private static Intervals running(List<Execution> commands) {
        return new Intervals(commands, Execution::start, Execution::end);
    }

    private Layer preparing(List<Execution> commands) {
        List<Execution> firsts =
                commands.stream().filter(command -> command.first).toList();
        return new Layer(new Intervals(firsts, this::preparationStart, Execution::start), Spent.FIRST_LAUNCH);
    }

    /** Until the command before it ended, a launch was waiting rather than being prepared. */
    private long preparationStart(Execution first) {
        return Math.max(first.submitted(), running.lastEndBy(first.start()));
    }

    /** Adds what a first launch cost before it started, inside its enqueue call and after. */
    void notePreparation(Execution first) {
        long afterCall = first.start() - Math.max(preparationStart(first), first.issueEnd);
        totals.add(Totals.Of.PREPARATION, first.row, first.issueEnd - first.issueStart + Math.max(0, afterCall));
    }

    void charge(HostThread.Wait wait) {
        // A call that is not meant to block is explained only by a command that was running.
        List<Layer> layers = wait.otherwise() == Spent.UNEXPLAINED ? layersFor(wait.queue()) : anywhere;
        charge(wait, layers, 0, wait.start(), wait.end());
    }

    private void charge(HostThread.Wait wait, List<Layer> layers, int depth, long from, long to) {
        if (depth == layers.size()) {
            totals.add(wait.otherwise(), wait.thread(), to - from);
            return;
        }
        Layer layer = layers.get(depth);
        layer.times.visit(from, to, (owner, start, end) -> {
            if (owner == null) {
                charge(wait, layers, depth + 1, start, end);
                return;
            }
            totals.add(layer.charge == null ? owner.charge() : layer.charge, wait.thread(), end - start);
            if (layer.charge == null) {
                totals.add(Totals.Of.BLOCKED, owner.row, end - start);
                totals.add(Totals.Of.BLOCKED_IN_TRANSFER, owner.row, wait.inTransfer() ? end - start : 0);
            }
        });
    }

    private List<Layer> layersFor(Places.@Nullable Track queue) {
        return layersByQueue.computeIfAbsent(queue, key -> {
            List<Execution> own = queue == null ? all : byQueue.getOrDefault(queue, List.of());
            List<Layer> layers = new ArrayList<>(List.of(new Layer(running(own), null), preparing(own)));
            layers.addAll(anywhere);
            layers.add(new Layer(
                    new Intervals(select(own, false), command -> command.issueStart, Execution::start),
                    Spent.START_LATENCY));
            layers.add(new Layer(
                    new Intervals(select(own, true), command -> command.issueStart, command -> command.observed),
                    null));
            layers.add(new Layer(
                    new Intervals(own, Execution::end, command -> command.end() + WAKE_UP_NANOS), Spent.WAKING_UP));
            return layers;
        });
    }

    private static List<Execution> select(List<Execution> commands, boolean hostDriven) {
        return commands.stream()
                .filter(command -> command.hostDriven == hostDriven)
                .toList();
    }
}
