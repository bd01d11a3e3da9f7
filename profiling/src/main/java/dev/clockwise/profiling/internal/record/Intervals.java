package dev.clockwise.profiling.internal.record;

import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** Disjoint stretches of time in rising order, each belonging to a command. */
final class Intervals {
    private final long[] starts;
    private final long[] ends;
    private final Execution[] owners;
    private int size;

    /** Receives a part of a stretch. */
    interface Visitor {
        void visit(@Nullable Execution owner, long start, long end);
    }

    /** Where two commands' times overlap, the one that began first keeps it. */
    Intervals(List<Execution> commands, ToLongFunction<Execution> start, ToLongFunction<Execution> end) {
        Execution[] sorted = commands.toArray(new Execution[0]);
        Arrays.sort(sorted, Comparator.comparingLong(start));
        this.starts = new long[sorted.length];
        this.ends = new long[sorted.length];
        this.owners = sorted;
        for (int i = 0; i < sorted.length; i++) {
            Execution command = sorted[i];
            long from = size == 0 ? start.applyAsLong(command) : Math.max(ends[size - 1], start.applyAsLong(command));
            long to = end.applyAsLong(command);
            if (to > from) {
                starts[size] = from;
                ends[size] = to;
                owners[size++] = command;
            }
        }
    }

    /** Cuts a time into the parts that a command has, and the parts between, which have no owner. */
    void visit(long from, long to, Visitor visitor) {
        long at = from;
        for (int i = firstEndingAfter(from); i < size && starts[i] < to; i++) {
            if (starts[i] > at) {
                visitor.visit(null, at, starts[i]);
            }
            long end = Math.min(to, ends[i]);
            visitor.visit(owners[i], Math.max(at, starts[i]), end);
            at = end;
        }
        if (at < to) {
            visitor.visit(null, at, to);
        }
    }

    long lengthWithin(long from, long to) {
        long length = 0;
        for (int i = firstEndingAfter(from); from < to && i < size && starts[i] < to; i++) {
            length += Math.min(to, ends[i]) - Math.max(from, starts[i]);
        }
        return length;
    }

    long overlapWithin(Intervals other, long from, long to) {
        if (other.size < size) {
            return other.overlapWithin(this, from, to);
        }
        long length = 0;
        for (int i = firstEndingAfter(from); i < size && starts[i] < to; i++) {
            length += other.lengthWithin(Math.max(from, starts[i]), Math.min(to, ends[i]));
        }
        return length;
    }

    /** Returns the latest end at or before a time, or the least long if there is none. */
    long lastEndBy(long time) {
        int next = firstEndingAfter(time);
        return next == 0 ? Long.MIN_VALUE : ends[next - 1];
    }

    private int firstEndingAfter(long time) {
        int found = Arrays.binarySearch(ends, 0, size, time);
        return found >= 0 ? found + 1 : -found - 1;
    }
}
