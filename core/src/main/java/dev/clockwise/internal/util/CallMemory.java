package dev.clockwise.internal.util;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Native memory for the arrays and results of one call. It copies arrays, since a first access to a single number takes milliseconds to link. */
public final class CallMemory implements AutoCloseable {
    private final Arena arena = Arena.ofConfined();
    private final MemorySegment memory;
    private long used;

    /** Makes room for so many words of 8 bytes. */
    public CallMemory(int words) {
        this.memory = arena.allocate((long) words * Long.BYTES, Long.BYTES);
    }

    /** Returns the address of words that are zero. */
    public long reserve(int words) {
        long start = Objects.checkFromIndexSize(used, (long) words * Long.BYTES, memory.byteSize());
        used += (long) words * Long.BYTES;
        return memory.address() + start;
    }

    /** Returns the address of a copy, or 0 for null. */
    public long put(long @Nullable [] words) {
        if (words == null) {
            return 0;
        }
        long address = reserve(words.length);
        MemorySegment.copy(words, 0, memory, JAVA_LONG, address - memory.address(), words.length);
        return address;
    }

    /** Returns the address of a copy. */
    public long put(byte[] bytes) {
        long address = reserve(Math.ceilDiv(bytes.length, Long.BYTES));
        MemorySegment.copy(bytes, 0, memory, JAVA_BYTE, address - memory.address(), bytes.length);
        return address;
    }

    public long[] longsAt(long address, int count) {
        long[] words = new long[count];
        MemorySegment.copy(memory, JAVA_LONG, address - memory.address(), words, 0, count);
        return words;
    }

    public long longAt(long address) {
        return longsAt(address, 1)[0];
    }

    public int intAt(long address) {
        int[] value = new int[1];
        MemorySegment.copy(memory, JAVA_INT, address - memory.address(), value, 0, 1);
        return value[0];
    }

    @Override
    public void close() {
        arena.close();
    }
}
