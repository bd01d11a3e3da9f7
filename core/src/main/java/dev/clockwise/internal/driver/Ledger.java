package dev.clockwise.internal.driver;

import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.clockwise.trace.ResourceKind;
import dev.clockwise.trace.Resources;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/** Lists the live handles, so that they can be counted, and released whatever has become of their owners. */
@SuppressWarnings("EnumOrdinal") // an index into counters that never leave the process
final class Ledger {
    /** Closes the list into a ring. */
    private final Handle end = new Handle.Event(0);

    @GuardedBy("this")
    private final long[] handles = new long[ResourceKind.values().length];

    @GuardedBy("this")
    private final long[] bytes = new long[ResourceKind.values().length];

    Ledger() {
        end.older = end;
        end.newer = end;
    }

    // The two changes call nothing once they have begun, so that a stack overflow cannot split them.
    synchronized void add(Handle handle) {
        Handle newest = requireNonNull(end.older);
        if (handle.kind != null) {
            int kind = handle.kind.ordinal();
            handles[kind]++;
            bytes[kind] += handle.bytes;
        }
        handle.older = newest;
        handle.newer = end;
        newest.newer = handle;
        end.older = handle;
    }

    /** Returns whether it was live. */
    synchronized boolean remove(Handle handle) {
        Handle older = handle.older;
        Handle newer = handle.newer;
        if (older == null || newer == null) {
            return false;
        }
        if (handle.kind != null) {
            int kind = handle.kind.ordinal();
            handles[kind]--;
            bytes[kind] -= handle.bytes;
        }
        older.newer = newer;
        newer.older = older;
        handle.older = null;
        handle.newer = null;
        return true;
    }

    synchronized boolean isLive(Handle handle) {
        return handle.older != null;
    }

    synchronized List<Handle> newestFirst() {
        List<Handle> live = new ArrayList<>();
        for (Handle handle = end.older; handle != null && handle != end; handle = handle.older) {
            live.add(handle);
        }
        return live;
    }

    synchronized Resources snapshot() {
        return new Resources(byKind(handles), byKind(bytes));
    }

    private static Map<ResourceKind, Long> byKind(long[] counters) {
        Map<ResourceKind, Long> counts = new EnumMap<>(ResourceKind.class);
        for (ResourceKind kind : ResourceKind.values()) {
            if (counters[kind.ordinal()] != 0) {
                counts.put(kind, counters[kind.ordinal()]);
            }
        }
        return counts;
    }
}
