package dev.clockwise;

import dev.clockwise.internal.data.Layout;
import dev.clockwise.internal.data.Scalar;
import dev.clockwise.internal.data.VectorLayout;
import java.lang.reflect.Array;
import org.jspecify.annotations.Nullable;

/**
 * The type of a buffer's elements: an OpenCL C scalar or vector, or a {@linkplain #struct struct}.
 *
 * <p>Lengths count elements, and arrays hold lanes: n elements of {@code FLOAT4} are 4n floats. A 3-vector takes four
 * slots, in Java as on the device, so n elements of {@code FLOAT3} are 4n floats too. An unsigned type is held in the
 * signed Java type of its width, and a half as its bits (see {@link Half}).
 *
 * @param <A> the Java array that holds such elements
 */
public final class Type<A> {
    public static final Type<byte[]> CHAR = of(Scalar.CHAR, 1);
    public static final Type<byte[]> CHAR2 = of(Scalar.CHAR, 2);
    public static final Type<byte[]> CHAR3 = of(Scalar.CHAR, 3);
    public static final Type<byte[]> CHAR4 = of(Scalar.CHAR, 4);
    public static final Type<byte[]> CHAR8 = of(Scalar.CHAR, 8);
    public static final Type<byte[]> CHAR16 = of(Scalar.CHAR, 16);

    public static final Type<byte[]> UCHAR = of(Scalar.UCHAR, 1);
    public static final Type<byte[]> UCHAR2 = of(Scalar.UCHAR, 2);
    public static final Type<byte[]> UCHAR3 = of(Scalar.UCHAR, 3);
    public static final Type<byte[]> UCHAR4 = of(Scalar.UCHAR, 4);
    public static final Type<byte[]> UCHAR8 = of(Scalar.UCHAR, 8);
    public static final Type<byte[]> UCHAR16 = of(Scalar.UCHAR, 16);

    public static final Type<short[]> SHORT = of(Scalar.SHORT, 1);
    public static final Type<short[]> SHORT2 = of(Scalar.SHORT, 2);
    public static final Type<short[]> SHORT3 = of(Scalar.SHORT, 3);
    public static final Type<short[]> SHORT4 = of(Scalar.SHORT, 4);
    public static final Type<short[]> SHORT8 = of(Scalar.SHORT, 8);
    public static final Type<short[]> SHORT16 = of(Scalar.SHORT, 16);

    public static final Type<short[]> USHORT = of(Scalar.USHORT, 1);
    public static final Type<short[]> USHORT2 = of(Scalar.USHORT, 2);
    public static final Type<short[]> USHORT3 = of(Scalar.USHORT, 3);
    public static final Type<short[]> USHORT4 = of(Scalar.USHORT, 4);
    public static final Type<short[]> USHORT8 = of(Scalar.USHORT, 8);
    public static final Type<short[]> USHORT16 = of(Scalar.USHORT, 16);

    public static final Type<int[]> INT = of(Scalar.INT, 1);
    public static final Type<int[]> INT2 = of(Scalar.INT, 2);
    public static final Type<int[]> INT3 = of(Scalar.INT, 3);
    public static final Type<int[]> INT4 = of(Scalar.INT, 4);
    public static final Type<int[]> INT8 = of(Scalar.INT, 8);
    public static final Type<int[]> INT16 = of(Scalar.INT, 16);

    public static final Type<int[]> UINT = of(Scalar.UINT, 1);
    public static final Type<int[]> UINT2 = of(Scalar.UINT, 2);
    public static final Type<int[]> UINT3 = of(Scalar.UINT, 3);
    public static final Type<int[]> UINT4 = of(Scalar.UINT, 4);
    public static final Type<int[]> UINT8 = of(Scalar.UINT, 8);
    public static final Type<int[]> UINT16 = of(Scalar.UINT, 16);

    public static final Type<long[]> LONG = of(Scalar.LONG, 1);
    public static final Type<long[]> LONG2 = of(Scalar.LONG, 2);
    public static final Type<long[]> LONG3 = of(Scalar.LONG, 3);
    public static final Type<long[]> LONG4 = of(Scalar.LONG, 4);
    public static final Type<long[]> LONG8 = of(Scalar.LONG, 8);
    public static final Type<long[]> LONG16 = of(Scalar.LONG, 16);

    public static final Type<long[]> ULONG = of(Scalar.ULONG, 1);
    public static final Type<long[]> ULONG2 = of(Scalar.ULONG, 2);
    public static final Type<long[]> ULONG3 = of(Scalar.ULONG, 3);
    public static final Type<long[]> ULONG4 = of(Scalar.ULONG, 4);
    public static final Type<long[]> ULONG8 = of(Scalar.ULONG, 8);
    public static final Type<long[]> ULONG16 = of(Scalar.ULONG, 16);

    public static final Type<short[]> HALF = of(Scalar.HALF, 1);
    public static final Type<short[]> HALF2 = of(Scalar.HALF, 2);
    public static final Type<short[]> HALF3 = of(Scalar.HALF, 3);
    public static final Type<short[]> HALF4 = of(Scalar.HALF, 4);
    public static final Type<short[]> HALF8 = of(Scalar.HALF, 8);
    public static final Type<short[]> HALF16 = of(Scalar.HALF, 16);

    public static final Type<float[]> FLOAT = of(Scalar.FLOAT, 1);
    public static final Type<float[]> FLOAT2 = of(Scalar.FLOAT, 2);
    public static final Type<float[]> FLOAT3 = of(Scalar.FLOAT, 3);
    public static final Type<float[]> FLOAT4 = of(Scalar.FLOAT, 4);
    public static final Type<float[]> FLOAT8 = of(Scalar.FLOAT, 8);
    public static final Type<float[]> FLOAT16 = of(Scalar.FLOAT, 16);

    public static final Type<double[]> DOUBLE = of(Scalar.DOUBLE, 1);
    public static final Type<double[]> DOUBLE2 = of(Scalar.DOUBLE, 2);
    public static final Type<double[]> DOUBLE3 = of(Scalar.DOUBLE, 3);
    public static final Type<double[]> DOUBLE4 = of(Scalar.DOUBLE, 4);
    public static final Type<double[]> DOUBLE8 = of(Scalar.DOUBLE, 8);
    public static final Type<double[]> DOUBLE16 = of(Scalar.DOUBLE, 16);

    final Layout layout;

    Type(Layout layout) {
        this.layout = layout;
    }

    private static <A> Type<A> of(Scalar scalar, int lanes) {
        return new Type<>(new VectorLayout(scalar, lanes));
    }

    /**
     * Returns the struct that has the record's components as its fields, padded and aligned as OpenCL C would. A component
     * is a primitive number, another record, or an array marked with {@link Lanes} or {@link Length}.
     *
     * @throws IllegalArgumentException if a component has no counterpart in OpenCL C, or the struct is over 1 MiB
     */
    public static <R extends Record> Type<R[]> struct(Class<R> recordClass) {
        return new Type<>(Structs.layoutOf(recordClass));
    }

    /** Returns the size of one element, as {@code sizeof} gives it. */
    public int bytes() {
        return layout.bytes();
    }

    /** Returns the bytes of {@code length} elements. */
    long bytes(long length) {
        if (length < 0 || length > Long.MAX_VALUE / bytes()) {
            throw new IllegalArgumentException("Cannot have " + length + " elements of " + this + ": the length "
                    + (length < 0 ? "is negative" : "overflows a size in bytes"));
        }
        return length * bytes();
    }

    /** Makes an array for {@code length} elements; {@code remedy} says what to do if none is large enough. */
    @SuppressWarnings("unchecked") // each factory pairs A with the layout's array class
    A newArray(long length, Object subject, String remedy) {
        long slots = length * layout.slots();
        if (slots > Integer.MAX_VALUE - Long.BYTES) {
            throw new IllegalArgumentException(subject + " is too large for one Java array; " + remedy);
        }
        return (A) Array.newInstance(layout.arrayClass().componentType(), (int) slots);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Type<?> type && layout.equals(type.layout);
    }

    @Override
    public int hashCode() {
        return layout.hashCode();
    }

    /** Returns the name in OpenCL C, or the record's. */
    @Override
    public String toString() {
        return layout.toString();
    }
}
