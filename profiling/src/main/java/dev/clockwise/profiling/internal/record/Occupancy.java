package dev.clockwise.profiling.internal.record;

import dev.clockwise.profiling.model.Overlap;
import java.util.Collection;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Adds up how long queues or devices were busy, alone and together, a batch of time after another. */
final class Occupancy {
    private final Overlap.Between between;
    private final Map<String, Past> pasts = new TreeMap<>();

    Occupancy(Overlap.Between between) {
        this.between = between;
    }

    /** Returns the busy time that a batch adds; {@code late} are its new commands that began before it. */
    long busy(Group group, @Nullable Group late, long from, long to) {
        long earlier = late == null
                ? 0
                : pasts.getOrDefault(group.name, new Past()).freeOf(late.running(), Long.MIN_VALUE, from);
        return earlier + group.running().lengthWithin(from, to);
    }

    void addOverlaps(Map<Overlap, Long> sums, Collection<Group> groups, Collection<Group> late, long from, long to) {
        addPairs(sums, groups, from, to);
        addPairs(sums, late, Long.MIN_VALUE, from);
        for (Group group : late) {
            pasts.forEach((other, past) -> {
                if (!other.equals(group.name)) {
                    add(sums, group.name, other, group.certain().sumWithin(Long.MIN_VALUE, from, past::atLeastWithin));
                }
            });
        }
    }

    private void addPairs(Map<Overlap, Long> sums, Collection<Group> groups, long from, long to) {
        for (Group first : groups) {
            for (Group second : groups) {
                if (first.name.compareTo(second.name) < 0) {
                    add(sums, first.name, second.name, first.certain().overlapWithin(second.certain(), from, to));
                }
            }
        }
    }

    private void add(Map<Overlap, Long> sums, String one, String other, long nanos) {
        boolean ordered = one.compareTo(other) < 0;
        sums.merge(new Overlap(between, ordered ? one : other, ordered ? other : one, 0), nanos, Long::sum);
    }

    void remember(Collection<Group> groups, long from, long to) {
        groups.forEach(
                group -> pasts.computeIfAbsent(group.name, name -> new Past()).add(group.running(), from, to));
    }

    void copyFrom(Occupancy other) {
        other.pasts.forEach((name, past) -> pasts.put(name, past.copy()));
    }
}
