package dev.clockwise.tools.agent;

import dev.clockwise.trace.Contents;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Identifies data by its hashes. A sample stands for the whole only where equal samples of that size have always meant equal data. */
final class Fingerprints {
    private final Map<Long, Long> checksumBySample = new Recent<>();
    private final Map<Long, Boolean> trustBySize = new Recent<>();
    private long unknown;

    record Fingerprint(long bytes, long checksum) implements Contents {
        @Override
        public long sample() {
            return checksum;
        }
    }

    @Nullable
    Contents of(Call call) {
        if (call.sample == 0) {
            return null;
        }
        boolean wasTrusted = trustBySize.getOrDefault(call.bytes, false);
        Long earlier = call.checksum == 0 ? null : checksumBySample.put(call.sample, call.checksum);
        if (earlier != null) {
            trustBySize.merge(call.bytes, earlier == call.checksum, Boolean::logicalAnd);
        }
        long whole = call.checksum == 0 ? ++unknown : call.checksum;
        return new Fingerprint(
                call.bytes, wasTrusted && trustBySize.getOrDefault(call.bytes, false) ? call.sample : whole);
    }
}
