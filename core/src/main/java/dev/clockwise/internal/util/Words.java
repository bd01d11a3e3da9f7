package dev.clockwise.internal.util;

import java.nio.ByteBuffer;

/** Reads and writes numbers of 1, 2, 4 or 8 bytes as the low bits of a long. */
public final class Words {
    private Words() {}

    public static long get(ByteBuffer memory, int position, int size) {
        return switch (size) {
            case Byte.BYTES -> memory.get(position);
            case Short.BYTES -> memory.getShort(position);
            case Integer.BYTES -> memory.getInt(position);
            default -> memory.getLong(position);
        };
    }

    public static void put(ByteBuffer memory, int position, int size, long bits) {
        switch (size) {
            case Byte.BYTES -> memory.put(position, (byte) bits);
            case Short.BYTES -> memory.putShort(position, (short) bits);
            case Integer.BYTES -> memory.putInt(position, (int) bits);
            default -> memory.putLong(position, bits);
        }
    }
}
