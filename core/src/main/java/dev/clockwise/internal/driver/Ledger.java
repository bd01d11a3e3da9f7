package dev.clockwise.internal.driver;

import dev.clockwise.trace.ResourceKind;
import dev.clockwise.trace.Resources;
import java.util.EnumMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLongArray;

/** Counts live handles and their bytes. */
final class Ledger {
    private final AtomicLongArray handles = new AtomicLongArray(ResourceKind.values().length);
    private final AtomicLongArray bytes = new AtomicLongArray(ResourceKind.values().length);

    @SuppressWarnings("EnumOrdinal") // an index into counters that never leave the process
    void add(Handle<?> handle, int sign) {
        handles.addAndGet(handle.kind.ordinal(), sign);
        if (handle.bytes != 0) {
            bytes.addAndGet(handle.kind.ordinal(), sign * handle.bytes);
        }
    }

    Resources snapshot() {
        return new Resources(byKind(handles), byKind(bytes));
    }

    private static Map<ResourceKind, Long> byKind(AtomicLongArray counters) {
        Map<ResourceKind, Long> counts = new EnumMap<>(ResourceKind.class);
        ResourceKind[] kinds = ResourceKind.values();
        for (int i = 0; i < kinds.length; i++) {
            long count = counters.get(i);
            if (count != 0) {
                counts.put(kinds[i], count);
            }
        }
        return counts;
    }
}
