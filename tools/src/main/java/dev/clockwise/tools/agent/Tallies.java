package dev.clockwise.tools.agent;

import dev.clockwise.profiling.model.Audit;
import dev.clockwise.profiling.model.Profile;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Counts what each line did. */
final class Tallies {
    private final Map<List<String>, Long> counts = new HashMap<>();

    void add(String what, String site) {
        List<String> key = List.of(what, site);
        counts.merge(
                counts.size() < Profile.MAX_NAMES || counts.containsKey(key) ? key : List.of(Profile.OTHER, ""),
                1L,
                Long::sum);
    }

    /** Returns the commonest first. */
    List<Audit.Entry> entries() {
        return counts.entrySet().stream()
                .map(entry -> new Audit.Entry(
                        entry.getKey().getFirst(), entry.getKey().getLast(), entry.getValue()))
                .sorted(Comparator.comparingLong(Audit.Entry::count)
                        .reversed()
                        .thenComparing(Audit.Entry::what)
                        .thenComparing(Audit.Entry::site))
                .toList();
    }
}
