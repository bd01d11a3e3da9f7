package dev.clockwise.internal.data;

import org.jspecify.annotations.Nullable;

/** Converts Java numbers to OpenCL scalars, where nothing is lost but rounding. */
public final class Numbers {
    private static final int HALF_SIGN = 0x8000;
    private static final int HALF_INFINITY = 0x7C00;
    private static final int HALF_NAN = 0x7E00;
    private static final int HALF_FRACTION_BITS = 10;
    private static final int HALF_MIN_EXPONENT = -14;

    private Numbers() {}

    /**
     * Returns the scalar's bits in the low bytes of a long.
     *
     * @throws IllegalArgumentException saying why the value is no such scalar
     */
    public static long bits(@Nullable Object value, Scalar target) {
        if (value instanceof Float || value instanceof Double) {
            if (!target.isFloatingPoint()) {
                throw new IllegalArgumentException("a floating-point number is not converted to an integer; cast it");
            }
            return value instanceof Float exact && target == Scalar.FLOAT
                    ? Float.floatToRawIntBits(exact)
                    : floatingBits(((Number) value).doubleValue(), target);
        }
        if (value instanceof Integer number) {
            return integerBits(number, Integer.BYTES, target);
        } else if (value instanceof Long number) {
            return integerBits(number, Long.BYTES, target);
        } else if (value instanceof Short number) {
            return integerBits(number, Short.BYTES, target);
        } else if (value instanceof Byte number) {
            return integerBits(number, Byte.BYTES, target);
        } else if (value instanceof Character character) {
            return integerBits(character, Integer.BYTES, target);
        } else if (value instanceof Boolean flag && !target.isFloatingPoint()) {
            return flag ? 1 : 0;
        }
        throw new IllegalArgumentException("that is not a primitive number");
    }

    private static long integerBits(long value, int sourceBytes, Scalar target) {
        if (target.isFloatingPoint()) {
            return floatingBits((double) value, target);
        }
        // Java has no unsigned types, so a number of the same width carries one as its bits.
        if (sourceBytes == target.bytes()) {
            return value;
        }
        int unused = Long.SIZE - target.bytes() * Byte.SIZE;
        boolean fits = target.isUnsigned()
                ? value >= 0 && value << unused >>> unused == value
                : value << unused >> unused == value;
        if (!fits) {
            throw outOfRange(value, target);
        }
        return value;
    }

    private static long floatingBits(double value, Scalar target) {
        if (target == Scalar.DOUBLE) {
            return Double.doubleToRawLongBits(value);
        }
        float rounded = target == Scalar.FLOAT ? (float) value : halfToFloat(toHalf(value));
        if (Float.isInfinite(rounded) && Double.isFinite(value)) {
            throw outOfRange(value, target);
        }
        return target == Scalar.FLOAT ? Float.floatToRawIntBits(rounded) : toHalf(value);
    }

    private static IllegalArgumentException outOfRange(Number value, Scalar target) {
        return new IllegalArgumentException(value + " is outside the range of " + target);
    }

    /** Rounds to the nearest half, ties to even. Java has this built in only from version 20. */
    public static short toHalf(double value) {
        if (Double.isNaN(value)) {
            return HALF_NAN;
        }
        int sign = Double.doubleToRawLongBits(value) < 0 ? HALF_SIGN : 0;
        int exponent = Math.max(Math.getExponent(value), HALF_MIN_EXPONENT);
        double steps = Math.rint(Math.scalb(Math.abs(value), HALF_FRACTION_BITS - exponent));
        // The leading 1 of the fraction carries into the exponent, which is why its bias is one short.
        double bits = ((exponent - HALF_MIN_EXPONENT) << HALF_FRACTION_BITS) + steps;
        return (short) (sign | (int) Math.min(bits, HALF_INFINITY));
    }

    public static float halfToFloat(short half) {
        int magnitude = half & (HALF_SIGN - 1);
        int biased = Math.max((magnitude >> HALF_FRACTION_BITS) - 1, 0);
        float steps = (float) (magnitude - (biased << HALF_FRACTION_BITS));
        float value = magnitude < HALF_INFINITY
                ? Math.scalb(steps, biased + HALF_MIN_EXPONENT - HALF_FRACTION_BITS)
                : magnitude == HALF_INFINITY ? Float.POSITIVE_INFINITY : Float.NaN;
        return half < 0 ? -value : value;
    }
}
