package dev.clockwise.profiling.internal.record;

import java.util.ArrayList;
import java.util.List;

/** Roughly when one queue or device was busy before the window, for a long command that is collected only afterwards. */
final class Past {
    private static final int PARTS_OF_A_BATCH = 32;
    private static final int MOST_PARTS = 1024;

    private record Part(long start, long end, long busy) {}

    private List<Part> parts = new ArrayList<>();

    void add(Intervals busy, long from, long to) {
        for (int i = 0; i < PARTS_OF_A_BATCH; i++) {
            long start = from + (to - from) * i / PARTS_OF_A_BATCH;
            long end = from + (to - from) * (i + 1) / PARTS_OF_A_BATCH;
            long nanos = busy.lengthWithin(start, end);
            if (nanos > 0) {
                parts.add(new Part(start, end, nanos));
            }
        }
        if (parts.size() > MOST_PARTS) {
            List<Part> coarser = new ArrayList<>();
            for (int i = 0; i < parts.size(); i += 2) {
                Part first = parts.get(i);
                coarser.add(
                        i + 1 == parts.size()
                                ? first
                                : new Part(first.start, parts.get(i + 1).end, first.busy + parts.get(i + 1).busy));
            }
            parts = coarser;
        }
    }

    /** Returns the least that can have been busy within a time. */
    long atLeastWithin(long from, long to) {
        return parts.stream()
                .mapToLong(part -> Math.max(0, part.busy - Math.max(0, from - part.start) - Math.max(0, part.end - to)))
                .sum();
    }

    /** Returns how much of a time the commands of the window's past did not fill already. */
    long freeOf(Intervals late, long from, long to) {
        long free = late.lengthWithin(from, to);
        for (Part part : parts) {
            free -= Math.round((double) late.lengthWithin(part.start, part.end) * part.busy / (part.end - part.start));
        }
        return Math.max(0, free);
    }

    Past copy() {
        Past copy = new Past();
        copy.parts.addAll(parts);
        return copy;
    }
}
