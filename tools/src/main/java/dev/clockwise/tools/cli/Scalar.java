package dev.clockwise.tools.cli;

import dev.clockwise.Half;
import dev.clockwise.Type;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.math.BigInteger;
import java.util.Locale;
import java.util.function.LongSupplier;
import java.util.random.RandomGenerator;

/** OpenCL C's kinds of number, and how a user's text becomes their bytes. */
enum Scalar {
    CHAR(Type.CHAR),
    UCHAR(Type.UCHAR),
    SHORT(Type.SHORT),
    USHORT(Type.USHORT),
    INT(Type.INT),
    UINT(Type.UINT),
    LONG(Type.LONG),
    ULONG(Type.ULONG),
    HALF(Type.HALF),
    FLOAT(Type.FLOAT),
    DOUBLE(Type.DOUBLE);

    @SuppressWarnings("ImmutableEnumChecker") // a Type never changes
    final Type<?> type;

    Scalar(Type<?> type) {
        this.type = type;
    }

    /** Returns the kind of a scalar type, or of a vector's lanes. */
    static Scalar of(Type<?> type) {
        return valueOf(type.toString().replaceAll("\\d", "").toUpperCase(Locale.ROOT));
    }

    int bytes() {
        return type.bytes();
    }

    boolean isFloatingPoint() {
        return this == HALF || this == FLOAT || this == DOUBLE;
    }

    /** Returns the values that a buffer gets by default. Integers are small, since they may be indexes or counts. */
    String usualValues() {
        return isFloatingPoint() ? "0..1" : this == UCHAR ? "0..255" : "0..99";
    }

    /** Returns a source of bits for a number, or for random numbers if the text is {@code LOW..HIGH}. */
    LongSupplier values(String text, RandomGenerator random) {
        int dots = text.indexOf("..");
        String from = dots < 0 ? text : text.substring(0, dots);
        String to = dots < 0 ? text : text.substring(dots + 2);
        if (isFloatingPoint()) {
            double low = real(from);
            double high = real(to);
            require(low <= high, text + " ends below its start");
            return low == high ? () -> bits(low) : () -> bits(random.nextDouble(low, high));
        }
        BigInteger low = integer(from);
        BigInteger span = integer(to).subtract(low);
        require(span.signum() >= 0, text + " ends below its start");
        long first = low.longValue();
        // The count wraps to 0 for all 2^64 values.
        long count = span.longValue() + 1;
        return count == 0 ? random::nextLong : () -> first + Long.remainderUnsigned(random.nextLong(), count);
    }

    void put(MemorySegment data, long offset, long bits) {
        switch (bytes()) {
            case 1 -> data.set(ValueLayout.JAVA_BYTE, offset, (byte) bits);
            case 2 -> data.set(ValueLayout.JAVA_SHORT_UNALIGNED, offset, (short) bits);
            case 4 -> data.set(ValueLayout.JAVA_INT_UNALIGNED, offset, (int) bits);
            default -> data.set(ValueLayout.JAVA_LONG_UNALIGNED, offset, bits);
        }
    }

    private long bits(double value) {
        return switch (this) {
            case HALF -> Half.fromFloat((float) value);
            case FLOAT -> Float.floatToRawIntBits((float) value);
            default -> Double.doubleToRawLongBits(value);
        };
    }

    private double real(String text) {
        try {
            double value = Double.parseDouble(text);
            double largest = this == HALF ? 65504 : this == FLOAT ? Float.MAX_VALUE : Double.MAX_VALUE;
            require(Math.abs(value) <= largest, text + " is outside the range of " + type);
            return value;
        } catch (NumberFormatException e) {
            throw new IllegalArgumentException("'" + text + "' is not a number", e);
        }
    }

    private BigInteger integer(String text) {
        require(text.matches("[-+]?\\d+|0x\\p{XDigit}+"), "'" + text + "' is not an integer");
        BigInteger value = text.startsWith("0x") ? new BigInteger(text.substring(2), 16) : new BigInteger(text);
        int bits = Byte.SIZE * bytes();
        require(
                name().startsWith("U") ? value.signum() >= 0 && value.bitLength() <= bits : value.bitLength() < bits,
                text + " is outside the range of " + type);
        return value;
    }

    private static void require(boolean condition, String otherwise) {
        if (!condition) {
            throw new IllegalArgumentException(otherwise);
        }
    }
}
