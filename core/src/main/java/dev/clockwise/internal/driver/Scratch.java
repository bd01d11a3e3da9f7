package dev.clockwise.internal.driver;

import dev.clockwise.internal.util.Words;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.jocl.Pointer;

/** A little native memory for values that go to or come from the driver, reused because a fresh pointer costs more. */
final class Scratch {
    static final int WORDS = 4;
    /** Enough for any vector or fill pattern, and for most structs. */
    private static final int BYTES = 256;

    private final ByteBuffer memory = ByteBuffer.allocateDirect(BYTES).order(ByteOrder.nativeOrder());
    private final Pointer[] words = new Pointer[WORDS];

    Scratch(Driver driver) {
        HostPointer start = driver.reusablePointer(memory);
        for (int i = 0; i < WORDS; i++) {
            words[i] = start.plus((long) i * Long.BYTES).raw;
        }
    }

    Pointer pointer(int word) {
        return words[word];
    }

    long longAt(int word) {
        return memory.getLong(word * Long.BYTES);
    }

    int firstInt() {
        return memory.getInt(0);
    }

    /** Stores a value and returns where, or points at it if it is too long. */
    Pointer holding(byte[] value) {
        if (value.length > BYTES) {
            return Pointer.to(value);
        }
        memory.put(0, value);
        return words[0];
    }

    /** Stores the low {@code size} bytes of {@code bits} and returns where. */
    Pointer holding(long bits, int size) {
        Words.put(memory, 0, size, bits);
        return words[0];
    }
}
