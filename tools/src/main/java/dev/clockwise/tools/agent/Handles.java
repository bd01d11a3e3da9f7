package dev.clockwise.tools.agent;

import dev.clockwise.profiling.model.Audit;
import dev.clockwise.trace.Listener;
import dev.clockwise.trace.ResourceKind;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Counts the program's references to the handles that it made. */
final class Handles {
    /** Handles beyond these are not followed, so that a leak in the program is no leak in the agent. */
    private static final int MOST = 100_000;

    private final Listener listener;
    private final Map<Long, Handle> live = new HashMap<>();

    static final class Handle {
        final ResourceKind kind;
        final String site;
        final long bytes;
        int references = 1;

        /** Releases of an earlier object at this address, which another thread has made and not yet noted. */
        int lateReleases;

        /** A hash of a program's source, which its kernels inherit. */
        long origin;

        long privateBytes;

        /** A hash of each scalar argument of a kernel, by position. */
        long[] scalars = {};

        Handle(ResourceKind kind, String site, long bytes) {
            this.kind = kind;
            this.site = site;
            this.bytes = bytes;
        }
    }

    Handles(Listener listener) {
        this.listener = listener;
    }

    Handle add(long address, ResourceKind kind, long bytes, String site) {
        Handle handle = new Handle(kind, site, bytes);
        Handle earlier = live.remove(address);
        if (earlier != null) {
            handle.lateReleases = earlier.references + earlier.lateReleases;
            listener.resourcesChanged(earlier.kind, -1, -earlier.bytes);
        }
        if (live.size() < MOST) {
            live.put(address, handle);
            listener.resourcesChanged(kind, 1, bytes);
        }
        return handle;
    }

    @Nullable
    Handle at(long address) {
        return live.get(address);
    }

    void retain(long address) {
        Handle handle = live.get(address);
        if (handle != null) {
            handle.references++;
        }
    }

    void release(long address) {
        Handle handle = live.get(address);
        if (handle != null && handle.lateReleases > 0) {
            handle.lateReleases--;
        } else if (handle != null && --handle.references == 0) {
            live.remove(address);
            listener.resourcesChanged(handle.kind, -1, -handle.bytes);
        }
    }

    List<Audit.Entry> unreleased() {
        Tallies tallies = new Tallies();
        live.values().forEach(handle -> tallies.add(handle.kind.name().toLowerCase(Locale.ROOT), handle.site));
        return tallies.entries();
    }
}
