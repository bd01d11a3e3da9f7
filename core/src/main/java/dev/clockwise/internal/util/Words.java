package dev.clockwise.internal.util;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_SHORT_UNALIGNED;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteOrder;

/** Numbers of 1, 2, 4 or 8 bytes, held in the low bits of a long. */
public final class Words {
    private Words() {}

    /** Returns the number's bytes in native order. */
    public static byte[] bytesOf(long bits, int size) {
        byte[] bytes = new byte[size];
        boolean lowFirst = ByteOrder.nativeOrder().equals(ByteOrder.LITTLE_ENDIAN);
        for (int i = 0; i < size; i++) {
            bytes[lowFirst ? i : size - 1 - i] = (byte) (bits >> (i * Byte.SIZE));
        }
        return bytes;
    }

    private static ValueLayout layoutOf(int size) {
        return switch (size) {
            case Byte.BYTES -> JAVA_BYTE;
            case Short.BYTES -> JAVA_SHORT_UNALIGNED;
            case Integer.BYTES -> JAVA_INT_UNALIGNED;
            default -> JAVA_LONG_UNALIGNED;
        };
    }

    /** Copies numbers, and reverses the bytes of each. The two segments may be the same. */
    public static void copySwapped(MemorySegment from, MemorySegment to, int size) {
        ValueLayout number = layoutOf(size);
        ValueLayout swapped = number.withOrder(ByteOrder.BIG_ENDIAN);
        MemorySegment.copy(from, swapped, 0, to, number.withOrder(ByteOrder.LITTLE_ENDIAN), 0, from.byteSize() / size);
    }
}
