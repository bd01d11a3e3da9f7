package dev.clockwise.internal.data;

/** The size and alignment of one element, as OpenCL C lays it out. Prints as the type's name. */
public sealed interface Layout permits VectorLayout, StructLayout {
    int bytes();

    int alignment();

    /** Returns the class of the Java arrays that hold such elements. */
    Class<?> arrayClass();

    /** Returns how many places of such an array one element takes. */
    int slots();

    /**
     * Returns the native bytes of one element.
     *
     * @throws IllegalArgumentException if the value is of another type or would lose more than rounding
     */
    byte[] encode(Object value);
}
