package dev.clockwise.internal.signal;

import dev.clockwise.internal.util.CallMemory;
import java.util.function.Supplier;

/**
 * Gives the threads that a driver starts large stacks. PoCL keeps the private memory of a whole group on one, and chooses
 * groups of 4,096, so that an array of 2 KB overflows the usual 8 MiB and kills the process.
 */
final class DriverStacks {
    /** Address space: only the pages that are used take memory. */
    private static final long BYTES = 256L << 20;

    private static final int ATTRIBUTES_WORDS = 16;

    private DriverStacks() {}

    /** The size is the process's default meanwhile, which the JVM's own threads do not use. */
    static <T> T largeDuring(Supplier<T> driverStartUp) {
        try (CallMemory memory = new CallMemory(ATTRIBUTES_WORDS + 1)) {
            long attributes = memory.reserve(ATTRIBUTES_WORDS);
            long usual = memory.reserve(1);
            if (!Libc.succeeds("pthread_getattr_default_np", attributes)) {
                return driverStartUp.get();
            }
            Libc.call("pthread_attr_getstacksize", attributes, usual);
            setDefault(attributes, Math.max(BYTES, memory.longAt(usual)));
            try {
                return driverStartUp.get();
            } finally {
                setDefault(attributes, memory.longAt(usual));
                Libc.call("pthread_attr_destroy", attributes);
            }
        }
    }

    private static void setDefault(long attributes, long stackBytes) {
        Libc.call("pthread_attr_setstacksize", attributes, stackBytes);
        Libc.call("pthread_setattr_default_np", attributes);
    }
}
