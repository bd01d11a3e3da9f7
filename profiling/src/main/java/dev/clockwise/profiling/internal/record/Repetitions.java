package dev.clockwise.profiling.internal.record;

import dev.clockwise.profiling.model.Profile;
import dev.clockwise.profiling.model.Repetition;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Notices builds of the same source, and data that comes back from the host as it went. */
final class Repetitions {
    private static final int REMEMBERED = 1000;

    private final Map<Long, String> built = recent();
    private final Map<Long, Read> reads = recent();
    private final Map<String, Repetition> rebuilds = new LinkedHashMap<>();
    private final Map<String, Repetition> roundTrips = new LinkedHashMap<>();

    private record Read(String name, long nanos) {}

    private static <V> Map<Long, V> recent() {
        return new LinkedHashMap<>() {
            private static final long serialVersionUID = 1;

            @Override
            protected boolean removeEldestEntry(Map.Entry<Long, V> eldest) {
                return size() > REMEMBERED;
            }
        };
    }

    void built(long fingerprint, String source, long nanos) {
        if (built.put(fingerprint, source) != null) {
            add(rebuilds, source, nanos);
        }
    }

    void read(long contents, String name, long nanos) {
        reads.put(contents, new Read(name, nanos));
    }

    void written(long contents, String name, long nanos) {
        Read read = reads.remove(contents);
        if (read != null) {
            add(roundTrips, read.name + " then " + name, read.nanos + nanos);
        }
    }

    private static void add(Map<String, Repetition> rows, String subject, long nanos) {
        String key = rows.size() < Profile.MAX_NAMES || rows.containsKey(subject) ? subject : Profile.OTHER;
        rows.merge(key, new Repetition(key, 1, nanos), Repetition::plus);
    }

    List<Repetition> rebuilds() {
        return List.copyOf(rebuilds.values());
    }

    List<Repetition> roundTrips() {
        return List.copyOf(roundTrips.values());
    }
}
