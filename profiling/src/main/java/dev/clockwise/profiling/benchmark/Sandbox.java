package dev.clockwise.profiling.benchmark;

import dev.clockwise.Buffer;
import dev.clockwise.Command;
import dev.clockwise.Launch;
import dev.clockwise.Parameter;
import dev.clockwise.Queue;
import dev.clockwise.Region;
import dev.clockwise.Type;
import dev.clockwise.profiling.benchmark.Experiment.Output;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Copies of a launch's arguments, with the contents that each run starts from and those that it should leave. */
final class Sandbox {
    private static final double CLOSE = 1e-3;
    /** Buffers are compared in pieces, since they may be larger than the heap. */
    private static final long PIECE_BYTES = 4 << 20;

    /** How the contents after a run compare with the expected ones. */
    record Match(Output output, String difference) {
        static final Match SAME = new Match(Output.SAME, "");
        static final Match NOT_COMPARED = new Match(Output.NOT_COMPARED, "");
    }

    private static final class Slot {
        final String parameter;
        final Region<?> original;
        final Region<?> working;
        final Region<?> start;
        Region<?> expected;
        boolean changes;

        @Nullable
        Scale scale;

        Slot(String parameter, Region<?> original, Region<?> working, Region<?> start) {
            this.parameter = parameter;
            this.original = original;
            this.working = working;
            this.start = start;
            this.expected = start;
        }
    }

    final List<Object> arguments;

    private final Workspace workspace;
    private final Queue queue;
    private final List<Slot> slots = new ArrayList<>();

    Sandbox(Workspace workspace, Launch launch, List<Command> setUp) {
        this.workspace = workspace;
        this.queue = workspace.queue;
        this.arguments = workspace.standIns(launch);
        List<Parameter> parameters = launch.kernel().parameters();
        List<Object> originals = launch.arguments();
        for (int i = 0; i < originals.size(); i++) {
            if (originals.get(i) instanceof Region<?> original && original.length() > 0) {
                slots.add(new Slot(
                        parameters.get(i).name(), original, (Region<?>) arguments.get(i), workspace.like(original)));
            }
        }
        if (setUp.isEmpty()) {
            takeStart();
        } else {
            takeStartAfter(setUp);
        }
        workspace.waits.finish();
    }

    private void takeStart() {
        slots.forEach(slot -> queue.enqueue(Workspace.copy(slot.original, slot.start)));
    }

    /** A set-up works on the user's own buffers, so those are put back. */
    private void takeStartAfter(List<Command> setUp) {
        slots.forEach(slot -> queue.enqueue(Workspace.copy(slot.original, slot.working)));
        workspace.waits.finish();
        try {
            setUp.forEach(queue::enqueue);
            takeStart();
            workspace.waits.finish();
        } finally {
            slots.forEach(slot -> queue.enqueue(Workspace.copy(slot.working, slot.original)));
        }
    }

    void reset() {
        slots.forEach(slot -> queue.enqueue(Workspace.copy(slot.start, slot.working)));
    }

    /** Runs the launch whose output the others must match. */
    void expectOutputOf(Command reference) {
        reset();
        queue.enqueue(reference);
        workspace.waits.finish();
        for (Slot slot : slots) {
            slot.changes = unequalPieces(slot).findAny().isPresent();
            if (slot.changes) {
                slot.expected = workspace.like(slot.working);
                queue.enqueue(Workspace.copy(slot.working, slot.expected));
            }
        }
    }

    /** Returns the commands that undo a run, as far as the next run could tell. */
    List<Command> undoing(Predicate<String> isOnlyWritten) {
        return slots.stream()
                .filter(slot -> slot.changes && !isOnlyWritten.test(slot.parameter))
                .map(slot -> Workspace.copy(slot.start, slot.working))
                .toList();
    }

    /** Compares the present contents, apart from inputs that cannot have changed, and returns the worst match. */
    Match match(Predicate<String> isOnlyRead, double tolerance) {
        Match worst = Match.SAME;
        for (Slot slot : slots) {
            if (slot.changes || !isOnlyRead.test(slot.parameter)) {
                for (long piece : unequalPieces(slot).toArray()) {
                    if (worst.output != Output.DIFFERENT) {
                        worst = Stream.of(worst, match(slot, piece, tolerance))
                                .max(Comparator.comparing(Match::output))
                                .orElseThrow();
                    }
                }
            }
        }
        return worst;
    }

    private Match match(Slot slot, long first, double tolerance) {
        Region<?> piece = piece(slot.working, first);
        Object expected = queue.read(piece(slot.expected, first));
        Object actual = queue.read(piece);
        long index = first * (Array.getLength(actual) / piece.length());
        Scale scale = scaleOf(slot);
        String difference =
                new Differences(scale, tolerance).first(slot.parameter, index, piece.type(), expected, actual);
        if (difference == null) {
            return Match.SAME;
        }
        String large = new Differences(scale, Math.max(tolerance, CLOSE))
                .first(slot.parameter, index, piece.type(), expected, actual);
        return large == null ? new Match(Output.CLOSE, difference) : new Match(Output.DIFFERENT, large);
    }

    private Scale scaleOf(Slot slot) {
        if (slot.scale == null) {
            slot.scale = new Scale(
                    slot.expected.type(), pieces(slot).mapToObj(first -> queue.read(piece(slot.expected, first))));
        }
        return slot.scale;
    }

    /** Returns the first element of each piece. */
    private static LongStream pieces(Slot slot) {
        long step = pieceLength(slot.working);
        return LongStream.iterate(0, first -> first < slot.working.length(), first -> first + step);
    }

    /** Returns the first element of each piece whose bytes are not those expected. */
    private LongStream unequalPieces(Slot slot) {
        return pieces(slot).filter(first -> !Objects.deepEquals(raw(slot.expected, first), raw(slot.working, first)));
    }

    private Object raw(Region<?> whole, long first) {
        return whole instanceof Buffer<?> buffer
                ? queue.read(buffer.as(Type.CHAR)
                        .range(first * whole.type().bytes(), piece(whole, first).bytes()))
                : queue.read(whole);
    }

    private static Region<?> piece(Region<?> whole, long first) {
        return whole instanceof Buffer<?> buffer
                ? buffer.range(first, Math.min(pieceLength(whole), whole.length() - first))
                : whole;
    }

    private static long pieceLength(Region<?> whole) {
        return whole instanceof Buffer ? PIECE_BYTES / whole.type().bytes() : whole.length();
    }
}
