package dev.clockwise.internal.util;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.util.Arrays;

/**
 * Calls C functions whose parameters are all integers or pointers.
 *
 * <p>Each shape of call takes the JVM several milliseconds to link, so the widest serves for all: in the calling conventions of 64-bit
 * systems the caller cleans up, and a function ignores the arguments that it does not declare.
 */
@SuppressWarnings("restricted")
public final class Downcall {
    private static final int MOST_ARGUMENTS = 14;
    private static final MethodHandle HANDLE = Linker.nativeLinker().downcallHandle(descriptor());

    private Downcall() {}

    /** Makes a call that does nothing, since the first takes a tenth of a second to link. */
    public static long link() {
        return call(Linker.nativeLinker().defaultLookup().findOrThrow("abs"));
    }

    private static FunctionDescriptor descriptor() {
        MemoryLayout[] parameters = new MemoryLayout[MOST_ARGUMENTS + 1];
        Arrays.fill(parameters, JAVA_LONG);
        parameters[MOST_ARGUMENTS] = ADDRESS;
        return FunctionDescriptor.of(JAVA_LONG, parameters);
    }

    /** Returns the function's result, of which only as many low bits count as its type has. */
    public static long call(MemorySegment function, long... arguments) {
        return callHolding(function, MemorySegment.NULL, arguments);
    }

    /** Calls a function while the arena of {@code held} is checked to be open, and cannot be closed. */
    public static long callHolding(MemorySegment function, MemorySegment held, long... arguments) {
        long[] a = Arrays.copyOf(arguments, MOST_ARGUMENTS);
        try {
            return (long) HANDLE.invokeExact(
                    function, a[0], a[1], a[2], a[3], a[4], a[5], a[6], a[7], a[8], a[9], a[10], a[11], a[12], a[13],
                    held);
        } catch (Throwable e) {
            throw Failures.unchecked(e);
        }
    }

    /** Returns the memory at an address, with nothing to say when it is gone. */
    public static MemorySegment memoryAt(long address, long bytes) {
        return MemorySegment.ofAddress(address).reinterpret(bytes);
    }
}
