package dev.clockwise.internal.run;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.nio.ShortBuffer;

/** Memory as an array of numbers of 1, 2, 4 or 8 bytes. Java 17 checks a whole loop's range at once only through a typed view. */
record NumberViews(ByteBuffer bytes, ShortBuffer shorts, IntBuffer ints, LongBuffer longs) {
    static NumberViews of(ByteBuffer memory) {
        ByteBuffer bytes = memory.duplicate().order(ByteOrder.nativeOrder());
        return new NumberViews(bytes, bytes.asShortBuffer(), bytes.asIntBuffer(), bytes.asLongBuffer());
    }

    long get(int index, int size) {
        return switch (size) {
            case Byte.BYTES -> bytes.get(index);
            case Short.BYTES -> shorts.get(index);
            case Integer.BYTES -> ints.get(index);
            default -> longs.get(index);
        };
    }

    void put(int index, int size, long bits) {
        switch (size) {
            case Byte.BYTES -> bytes.put(index, (byte) bits);
            case Short.BYTES -> shorts.put(index, (short) bits);
            case Integer.BYTES -> ints.put(index, (int) bits);
            default -> longs.put(index, bits);
        }
    }
}
