package dev.clockwise;

/** Converts between floats and the 16 bits in which {@link Type#HALF} buffers hold them. */
public final class Half {
    private Half() {}

    /** Returns the nearest half, ties to even; too large a value gives infinity. */
    public static short fromFloat(float value) {
        return Float.floatToFloat16(value);
    }

    /** Returns the half's exact value. */
    public static float toFloat(short half) {
        return Float.float16ToFloat(half);
    }
}
