package dev.clockwise.profiling.internal.record;

import dev.clockwise.profiling.model.Profile;
import dev.clockwise.profiling.model.Repetition;
import dev.clockwise.trace.Contents;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;

/** Notices builds of the same source, data that comes back from the host as it went, and uploads of the same data. */
final class Repetitions {
    private static final int REMEMBERED = 1000;
    /** How many reads of one size are hashed whole, to tell a round trip from a few edits that the sample missed. */
    private static final int CHECKS = 4;
    /** Larger data is hashed whole only once a sample has matched. */
    private static final long CHEAP_BYTES = 1 << 20;

    private final Map<Long, String> built = recent();
    private final Map<Long, Read> reads = recent();
    private final Map<Long, Size> sizes = recent();
    private final Map<Long, Upload> uploads = recent();
    private final Map<String, Repetition> repeatedUploads = new LinkedHashMap<>();
    private final Map<String, Repetition> rebuilds = new LinkedHashMap<>();
    private final Map<String, Repetition> roundTrips = new LinkedHashMap<>();

    /** The uploads whose samples are alike. */
    private static final class Upload {
        long count;
        long checksum;
        long unconfirmedNanos;
        boolean seenEdited;
    }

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
        long sample = data.sample();
        Read read = size == null ? null : reads.remove(sample);
        if (size == null || read == null) {
            uploaded(uploads.computeIfAbsent(sample, _ -> new Upload()), data, name, nanos);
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

    /** The second upload is hashed whole, and the third and every power of two must agree with it. */
    private void uploaded(Upload upload, Contents data, String name, long nanos) {
        long count = ++upload.count;
        if (count == 1 || upload.seenEdited) {
            return;
        }
        if (count == 2) {
            upload.checksum = data.checksum();
            upload.unconfirmedNanos = nanos;
            return;
        }
        upload.seenEdited = (count == 3 || Long.bitCount(count) == 1) && data.checksum() != upload.checksum;
        if (!upload.seenEdited) {
            if (count == 3) {
                add(repeatedUploads, name, upload.unconfirmedNanos);
            }
            add(repeatedUploads, name, nanos);
        }
    }

    private static void add(Map<String, Repetition> rows, String subject, long nanos) {
        String key = rows.size() < Profile.MAX_NAMES || rows.containsKey(subject) ? subject : Profile.OTHER;
        Repetition known = rows.get(key);
        rows.put(
                key,
                known == null
                        ? new Repetition(key, 1, nanos, CallSites.current())
                        : known.plus(new Repetition(key, 1, nanos, known.site())));
    }

    List<Repetition> rebuilds() {
        return List.copyOf(rebuilds.values());
    }

    List<Repetition> roundTrips() {
        return List.copyOf(roundTrips.values());
    }

    List<Repetition> repeatedUploads() {
        return List.copyOf(repeatedUploads.values());
    }
}
