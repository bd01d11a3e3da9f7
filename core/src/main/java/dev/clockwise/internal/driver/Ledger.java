package dev.clockwise.internal.driver;

import static java.util.Objects.requireNonNull;

import dev.clockwise.trace.ResourceKind;
import dev.clockwise.trace.Resources;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/**
 * Lists the live handles, so that they can be counted, and released whatever has become of their owners. It links them
 * by hand: its changes call nothing once they have begun, so a stack overflow cannot split them.
 */
final class Ledger {
    /** Closes the list into a ring. */
    private final Handle end = new Handle.Event(0);

    Ledger() {
        end.older = end;
        end.newer = end;
    }

    synchronized void add(Handle handle) {
        Handle newest = requireNonNull(end.older);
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
        older.newer = newer;
        newer.older = older;
        handle.older = null;
        handle.newer = null;
        return true;
    }

    synchronized List<Handle> newestFirst() {
        List<Handle> live = new ArrayList<>();
        for (Handle handle = end.older; handle != null && handle != end; handle = handle.older) {
            live.add(handle);
        }
        return live;
    }

    Resources snapshot() {
        Map<ResourceKind, Long> handles = new EnumMap<>(ResourceKind.class);
        Map<ResourceKind, Long> bytes = new EnumMap<>(ResourceKind.class);
        for (Handle handle : newestFirst()) {
            if (handle.kind != null) {
                handles.merge(handle.kind, 1L, Long::sum);
                bytes.merge(handle.kind, handle.bytes, Long::sum);
            }
        }
        bytes.values().removeIf(sum -> sum == 0);
        return new Resources(handles, bytes);
    }
}
