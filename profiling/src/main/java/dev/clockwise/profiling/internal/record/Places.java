package dev.clockwise.profiling.internal.record;

import dev.clockwise.profiling.model.Profile;
import dev.clockwise.trace.DeviceInfo;
import dev.clockwise.trace.QueueInfo;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Gives devices and queues names that differ, and bounds how many queues are told apart. */
final class Places {
    private static final int MAX_QUEUES = 64;

    private final Map<Long, Site> devices = new LinkedHashMap<>();
    private final Map<Long, Track> queues = new HashMap<>();
    private final Map<Site, Track> overflow = new HashMap<>();
    private final Names deviceNames = new Names();
    private final Names queueNames = new Names();
    private long lastQueue;
    private @Nullable Track lastTrack;

    /** A device. */
    static final class Site {
        final String name;
        final DeviceInfo info;
        final DeviceClock clock;

        Site(String name, DeviceInfo info) {
            this.name = name;
            this.info = info;
            this.clock = new DeviceClock(info);
        }
    }

    /** A queue. */
    static final class Track {
        final String name;
        final Site device;
        final boolean internal;

        Track(String name, Site device, boolean internal) {
            this.name = name;
            this.device = device;
            this.internal = internal;
        }
    }

    Track of(QueueInfo queue) {
        if (lastTrack == null || queue.id() != lastQueue) {
            lastTrack = find(queue);
            lastQueue = queue.id();
        }
        return lastTrack;
    }

    private Track find(QueueInfo queue) {
        Track known = queues.get(queue.id());
        if (known != null) {
            return known;
        }
        DeviceInfo info = queue.device();
        Site device = devices.computeIfAbsent(info.id(), id -> new Site(deviceNames.unique(info.name()), info));
        if (queues.size() >= MAX_QUEUES) {
            return overflow.computeIfAbsent(device, key -> new Track(queueNames.unique(Profile.OTHER), device, false));
        }
        Track track = new Track(queueNames.unique(queue.name()), device, queue.internal());
        queues.put(queue.id(), track);
        return track;
    }

    Collection<Site> devices() {
        return devices.values();
    }
}
