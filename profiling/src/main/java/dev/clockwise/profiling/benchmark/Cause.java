package dev.clockwise.profiling.benchmark;

import dev.clockwise.profiling.benchmark.Explanation.Basis;
import dev.clockwise.profiling.benchmark.Explanation.Limit;

/**
 * Something that slows a kernel.
 *
 * @param evidence a sentence on what was measured or seen
 * @param change a sentence on what to do
 */
public record Cause(Kind kind, Basis basis, String evidence, String change) {
    /** What it is. */
    public enum Kind {
        /** The groups are too small or too large, also where the driver chose them. */
        GROUP_SIZE(Limit.PARALLELISM),
        /** The groups are of an ordinary size, but another shape suits the kernel better. */
        GROUP_SHAPE(Limit.MEMORY_ACCESS),
        /** Accesses that follow each other are far apart in memory. */
        COLUMN_ORDER(Limit.MEMORY_ACCESS),
        ATOMICS(Limit.ATOMICS),
        /** Each work-item has more private data than registers hold. */
        PRIVATE_MEMORY(Limit.MEMORY_ACCESS),
        REGISTER_SPILLS(Limit.MEMORY_ACCESS),
        DOUBLES(Limit.ARITHMETIC),
        /** Exact division, roots or other functions, which relaxed arithmetic speeds up. */
        ARITHMETIC(Limit.ARITHMETIC),
        /** There are too few work-items to fill the device. */
        SMALL_RANGE(Limit.PARALLELISM);

        final Limit limit;

        Kind(Limit limit) {
            this.limit = limit;
        }
    }

    @Override
    public String toString() {
        return kind + ", " + ExplanationDocument.words(basis) + ": " + evidence + " " + change;
    }
}
