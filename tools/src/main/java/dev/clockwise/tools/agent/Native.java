package dev.clockwise.tools.agent;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import dev.clockwise.internal.util.Downcall;
import dev.clockwise.internal.util.Failures;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.util.Collections;

/** Native memory and calls by plain numbers. Unlike {@link Downcall}, these put nothing on the heap even when interpreted. */
@SuppressWarnings("restricted")
final class Native {
    static final int MOST_ARGUMENTS = 14;

    /** Serves every OpenCL function, for the reason that {@link Downcall} gives. */
    static final FunctionDescriptor WIDEST = FunctionDescriptor.of(
            JAVA_LONG, Collections.nCopies(MOST_ARGUMENTS, JAVA_LONG).toArray(MemoryLayout[]::new));

    private static final MethodHandle CALL = Linker.nativeLinker().downcallHandle(WIDEST);
    private static final MemorySegment MEMORY = Downcall.memoryAt(0, Long.MAX_VALUE);
    private static final MemorySegment USLEEP = libc("usleep");
    private static final MemorySegment STRLEN = libc("strlen");
    private static final int NAP_MICROS = 20;

    private Native() {}

    static MemorySegment libc(String function) {
        return Linker.nativeLinker().defaultLookup().findOrThrow(function);
    }

    /** Returns zeroed memory that lasts as long as the process. */
    static long reserve(long bytes) {
        return Arena.global().allocate(bytes, Long.BYTES).address();
    }

    static long call(MemorySegment function, long[] a) {
        return call(function, a[0], a[1], a[2], a[3], a[4], a[5], a[6], a[7], a[8], a[9], a[10], a[11], a[12], a[13]);
    }

    static long call(MemorySegment function, long argument) {
        return call(function, argument, 0, 0, 0, 0, 0);
    }

    static long call(MemorySegment function, long a, long b, long c, long d, long e, long f) {
        return call(function, a, b, c, d, e, f, 0, 0, 0, 0, 0, 0, 0, 0);
    }

    static long call(
            MemorySegment function,
            long a,
            long b,
            long c,
            long d,
            long e,
            long f,
            long g,
            long h,
            long i,
            long j,
            long k,
            long l,
            long m,
            long n) {
        try {
            return (long) CALL.invokeExact(function, a, b, c, d, e, f, g, h, i, j, k, l, m, n);
        } catch (Throwable thrown) {
            throw Failures.unchecked(thrown);
        }
    }

    /** Sleeps for a moment. Parking a virtual thread would allocate. */
    static void nap() {
        call(USLEEP, NAP_MICROS);
    }

    static long length(long text) {
        return text == 0 ? 0 : call(STRLEN, text);
    }

    static long longAt(long address) {
        return MEMORY.get(JAVA_LONG_UNALIGNED, address);
    }

    static int intAt(long address) {
        return MEMORY.get(JAVA_INT_UNALIGNED, address);
    }

    static byte byteAt(long address) {
        return MEMORY.get(JAVA_BYTE, address);
    }

    static void putLong(long address, long value) {
        MEMORY.set(JAVA_LONG_UNALIGNED, address, value);
    }

    static void putInt(long address, int value) {
        MEMORY.set(JAVA_INT_UNALIGNED, address, value);
    }

    /** Allocates, so it is not for a hook. */
    static String textAt(long address) {
        return MEMORY.getString(address);
    }
}
