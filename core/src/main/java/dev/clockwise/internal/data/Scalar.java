package dev.clockwise.internal.data;

import java.util.Arrays;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The scalar types of OpenCL C. */
public enum Scalar {
    CHAR(byte.class, 1),
    UCHAR(byte.class, 1),
    SHORT(short.class, 2),
    USHORT(short.class, 2),
    INT(int.class, 4),
    UINT(int.class, 4),
    LONG(long.class, 8),
    ULONG(long.class, 8),
    HALF(short.class, 2),
    FLOAT(float.class, 4),
    DOUBLE(double.class, 8);

    private final Class<?> carrier;
    private final int bytes;

    Scalar(Class<?> carrier, int bytes) {
        this.carrier = carrier;
        this.bytes = bytes;
    }

    /** Returns the signed type that a Java primitive stands for, or null for anything else. */
    public static @Nullable Scalar carriedBy(Class<?> primitive) {
        return Arrays.stream(values())
                .filter(scalar -> scalar.carrier == primitive)
                .findFirst()
                .orElse(null);
    }

    /** Returns the Java primitive that holds its bits. */
    public Class<?> carrier() {
        return carrier;
    }

    public int bytes() {
        return bytes;
    }

    public boolean isFloatingPoint() {
        return this == HALF || this == FLOAT || this == DOUBLE;
    }

    boolean isUnsigned() {
        return this == UCHAR || this == USHORT || this == UINT || this == ULONG;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
