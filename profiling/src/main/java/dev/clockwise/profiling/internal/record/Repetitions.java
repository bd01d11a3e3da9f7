package dev.clockwise.profiling.internal.record;

import dev.clockwise.profiling.model.Profile;
import dev.clockwise.profiling.model.Repetition;
import dev.clockwise.trace.Contents;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;

/** Notices builds of the same source, and data that comes back from the host as it went. */
final class Repetitions {
    private static final int REMEMBERED = 1000;
    /** How many reads of one size are hashed whole, to tell a round trip from a few edits that the sample missed. */
    private static final int CHECKS = 4;
    /** Larger data is hashed whole only once a sample has matched. */
    private static final long CHEAP_BYTES = 1 << 20;

    private final Map<Long, String> built = recent();
    private final Map<Long, Read> reads = recent();
    private final Map<Long, Size> sizes = recent();
    private final Map<String, Repetition> rebuilds = new LinkedHashMap<>();
    private final Map<String, Repetition> roundTrips = new LinkedHashMap<>();

    private record Read(String name, long nanos, OptionalLong checksum) {}

    /** What is known of the transfers of one size. */
    private static final class Size {
        int checks;
        boolean suspected;
        boolean seenUnchanged;
        boolean seenEdited;
    }

    private static <V> Map<Long, V> recent() {
        return new LinkedHashMap<>() {
            private static final long serialVersionUID = 1;

            @Override
            protected boolean removeEldestEntry(Map.Entry<Long, V> eldest) {
                return size() > REMEMBERED;
            }
        };
    }

    void built(Contents source, String name, long nanos) {
        if (built.put(source.checksum(), name) != null) {
            add(rebuilds, name, nanos);
        }
    }

    void read(Contents data, String name, long nanos) {
        Size size = sizes.computeIfAbsent(data.bytes(), bytes -> new Size());
        boolean checks = size.checks < CHECKS && (size.suspected || data.bytes() <= CHEAP_BYTES);
        size.checks += checks ? 1 : 0;
        reads.put(
                data.sample(), new Read(name, nanos, checks ? OptionalLong.of(data.checksum()) : OptionalLong.empty()));
    }

    void written(Contents data, String name, long nanos) {
        Size size = sizes.get(data.bytes());
        Read read = size == null ? null : reads.remove(data.sample());
        if (size == null || read == null) {
            return;
        }
        if (read.checksum.isPresent()) {
            boolean same = read.checksum.getAsLong() == data.checksum();
            size.seenUnchanged |= same;
            size.seenEdited |= !same;
        } else if (!size.suspected) {
            size.checks = 0;
        }
        size.suspected = true;
        if (size.seenUnchanged && !size.seenEdited) {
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
