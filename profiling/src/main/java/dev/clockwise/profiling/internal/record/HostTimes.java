package dev.clockwise.profiling.internal.record;

import dev.clockwise.profiling.model.HostStats;
import java.util.Comparator;
import java.util.List;
import java.util.Map;

/** Collects the host time of one function or region. */
final class HostTimes {
    private long count;
    private long total;
    private long min = Long.MAX_VALUE;
    private long max;

    void add(long nanos, int calls) {
        long each = calls == 1 ? nanos : nanos / calls;
        count += calls;
        total += nanos;
        min = Math.min(min, each);
        max = Math.max(max, each);
    }

    static List<HostStats> stats(Map<?, HostTimes> byName) {
        return byName.entrySet().stream()
                .map(e -> new HostStats(
                        e.getKey().toString(),
                        e.getValue().count,
                        e.getValue().total,
                        e.getValue().min,
                        e.getValue().max))
                .sorted(Comparator.comparingLong(HostStats::totalNanos).reversed())
                .toList();
    }
}
