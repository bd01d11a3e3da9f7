package dev.clockwise.tools.agent;

import java.lang.foreign.MemorySegment;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** A driver's table of functions, through which the loader sends the calls of every binding, and what it first held. */
final class DispatchTable {
    static final int PLATFORM_INFO = 1;
    static final int DEVICE_INFO = 3;
    static final int IMAGE_INFO = 21;
    static final int KERNEL_GROUP_INFO = 40;

    /** With cl_khr_icd 2.0 a driver's own table starts with "OPENCL31", and the loader keeps the one in use. */
    private static final long ICD_2_TAG = 0x4F50454E434C3331L;

    private static final int SLOTS_OF_1_2 = 107;
    private static final int SLOTS_OF_2_0 = 136;
    private static final int SLOTS_OF_3_0 = 149;
    private static final int READ_AND_WRITE = 3;

    volatile boolean isProbed;
    volatile boolean stampsUnasked;

    final long address;
    private final MemorySegment[] originals;

    private DispatchTable(long address, int slots, IntFunction<MemorySegment> original) {
        this.address = address;
        this.originals = IntStream.range(0, slots).mapToObj(original).toArray(MemorySegment[]::new);
    }

    /** Reads as much of a platform's table as its version of OpenCL promises. */
    static DispatchTable of(long platform, int majorVersion) {
        long address = addressOf(platform);
        int slots = majorVersion >= 3 ? SLOTS_OF_3_0 : majorVersion == 2 ? SLOTS_OF_2_0 : SLOTS_OF_1_2;
        return new DispatchTable(
                address, slots, slot -> MemorySegment.ofAddress(Native.longAt(address + (long) slot * Long.BYTES)));
    }

    /** Returns a table whose functions all return 0 at once. Its address is also a handle of its own, and a list of one. */
    static DispatchTable idle() {
        long address = Native.reserve(Long.BYTES);
        Native.putLong(address, address);
        MemorySegment zero = Native.libc("pthread_getconcurrency");
        return new DispatchTable(address, SLOTS_OF_3_0, _ -> zero);
    }

    static long addressOf(long handle) {
        long own = Native.longAt(handle);
        long loaders = Native.longAt(own) == ICD_2_TAG ? Native.longAt(handle + Long.BYTES) : 0;
        return loaders == 0 ? own : loaders;
    }

    MemorySegment original(int slot) {
        return originals[slot];
    }

    /** Calls a function of one handle, unseen by the hooks. */
    void call(Hooked function, long handle) {
        Native.call(originals[function.slot], handle);
    }

    /** Returns a number of up to 64 bits from a clGet...Info function, by way of {@code scratch}, or 0 if it fails. */
    long number(int slot, long handle, int name, long scratch) {
        Native.putLong(scratch, 0);
        return (int) Native.call(originals[slot], handle, name, Long.BYTES, scratch, 0, 0) == 0
                ? Native.longAt(scratch)
                : 0;
    }

    /** Puts a text from a clGet...Info function at an address, or an empty one if that fails. */
    void text(int slot, long handle, int name, long into, int bytes) {
        if ((int) Native.call(originals[slot], handle, name, bytes, into, 0, 0) != 0) {
            Native.putLong(into, 0);
        }
    }

    /** Returns false if the table cannot be written. */
    boolean install(Map<Hooked, MemorySegment> hooks) {
        long page = address & -Native.call(Native.libc("getpagesize"), 0);
        long bytes = address - page + (long) originals.length * Long.BYTES;
        if ((int) Native.call(Native.libc("mprotect"), page, bytes, READ_AND_WRITE, 0, 0, 0) != 0) {
            return false;
        }
        hooks.forEach(this::put);
        return true;
    }

    /** Native libraries release their handles as the process exits, when a call into Java would crash it. */
    void restore() {
        Hooked.ALL.stream().filter(this::has).forEach(function -> put(function, originals[function.slot]));
    }

    private void put(Hooked function, MemorySegment target) {
        if (has(function)) {
            Native.putLong(address + (long) function.slot * Long.BYTES, target.address());
        }
    }

    boolean has(Hooked function) {
        return function.slot < originals.length && originals[function.slot].address() != 0;
    }
}
