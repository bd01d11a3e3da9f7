package dev.clockwise;

import dev.clockwise.internal.data.Numbers;

/** Converts between floats and the 16 bits in which {@link Type#HALF} buffers hold them. */
public final class Half {
    private Half() {}

    /** Returns the nearest half, ties to even; too large a value gives infinity. */
    public static short fromFloat(float value) {
        return Numbers.toHalf(value);
    }

    /** Returns the half's exact value. */
    public static float toFloat(short half) {
        return Numbers.halfToFloat(half);
    }
}
