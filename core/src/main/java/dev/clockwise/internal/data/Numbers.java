package dev.clockwise.internal.data;

import org.jspecify.annotations.Nullable;

/** Converts Java numbers to OpenCL scalars, where nothing is lost but rounding. */
public final class Numbers {
    private Numbers() {}

    /**
     * Returns the scalar's bits in the low bytes of a long.
     *
     * @throws IllegalArgumentException saying why the value is no such scalar
     */
    @SuppressWarnings("IfChainToSwitch") // a first switch on types takes milliseconds to link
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
            // A short holds a half as its bits, here as in a buffer.
            return target == Scalar.HALF ? number : integerBits(number, Short.BYTES, target);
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
        float rounded =
                target == Scalar.FLOAT ? (float) value : Float.float16ToFloat(Float.floatToFloat16((float) value));
        if (Float.isInfinite(rounded) && Double.isFinite(value)) {
            throw outOfRange(value, target);
        }
        return target == Scalar.FLOAT ? Float.floatToRawIntBits(rounded) : Float.floatToFloat16(rounded);
    }

    private static IllegalArgumentException outOfRange(Number value, Scalar target) {
        return new IllegalArgumentException(value + " is outside the range of " + target);
    }
}
