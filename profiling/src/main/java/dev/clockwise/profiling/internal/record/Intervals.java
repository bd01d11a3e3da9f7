package dev.clockwise.profiling.internal.record;

import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.LongBinaryOperator;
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
        this.owners = commands.toArray(new Execution[0]);
        this.starts = new long[owners.length];
        this.ends = new long[owners.length];
        if (!readStarts(start)) {
            Arrays.sort(owners, Comparator.comparingLong(start));
            readStarts(start);
        }
        for (int i = 0; i < owners.length; i++) {
            long from = size == 0 ? starts[i] : Math.max(ends[size - 1], starts[i]);
            long to = end.applyAsLong(owners[i]);
            if (to > from) {
                starts[size] = from;
                ends[size] = to;
                owners[size++] = owners[i];
            }
        }
    }

    static Intervals running(List<Execution> commands) {
        return new Intervals(commands, Execution::start, Execution::end);
    }

    /** Returns whether they are in order, as those of one queue are. */
    private boolean readStarts(ToLongFunction<Execution> start) {
        boolean ordered = true;
        for (int i = 0; i < owners.length; i++) {
            starts[i] = start.applyAsLong(owners[i]);
            ordered &= i == 0 || starts[i - 1] <= starts[i];
        }
        return ordered;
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
        return other.size < size
                ? other.sumWithin(from, to, this::lengthWithin)
                : sumWithin(from, to, other::lengthWithin);
    }

    /** Adds up a function of each stretch's start and end. */
    long sumWithin(long from, long to, LongBinaryOperator function) {
        long sum = 0;
        for (int i = firstEndingAfter(from); from < to && i < size && starts[i] < to; i++) {
            sum += function.applyAsLong(Math.max(from, starts[i]), Math.min(to, ends[i]));
        }
        return sum;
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
