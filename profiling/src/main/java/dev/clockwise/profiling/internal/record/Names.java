package dev.clockwise.profiling.internal.record;

import java.util.HashMap;
import java.util.Map;

/** Numbers the names that come more than once. */
final class Names {
    private final Map<String, Integer> uses = new HashMap<>();

    String unique(String name) {
        int use = uses.merge(name, 1, Integer::sum);
        return use == 1 ? name : name + " #" + use;
    }
}
