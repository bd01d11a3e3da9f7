package dev.clockwise.internal.driver;

import dev.clockwise.trace.Extent;

/**
 * A box of elements in a buffer or an image. Its counterpart on the host is always packed.
 *
 * @param rowLength for a rectangle, the elements from one row of the buffer to the next
 * @param sliceLength for a rectangle, the elements from one slice to the next
 */
public record Block(Form form, int elementBytes, Extent origin, Extent size, long rowLength, long sliceLength) {
    /** Which family of OpenCL calls reaches the block. */
    public enum Form {
        LINEAR,
        RECTANGLE,
        IMAGE
    }

    public static Block linear(int elementBytes, long offset, long length) {
        return new Block(Form.LINEAR, elementBytes, new Extent(offset, 0, 0), new Extent(length, 1, 1), 0, 0);
    }

    public long bytes() {
        return size.volume() * elementBytes;
    }

    /** Returns the part of this block that starts {@code at} from its origin. */
    public Block part(Extent at, Extent partSize) {
        Extent start = new Extent(origin.x() + at.x(), origin.y() + at.y(), origin.z() + at.z());
        return new Block(form, elementBytes, start, partSize, rowLength, sliceLength);
    }

    /** Returns where the block starts in its buffer. */
    public long firstByte() {
        return (origin.x() + origin.y() * rowLength + origin.z() * sliceLength) * elementBytes;
    }

    /** Returns the position after the last byte of a block that is not empty. */
    public long endByte() {
        return firstByte() + (size.x() + (size.y() - 1) * rowLength + (size.z() - 1) * sliceLength) * elementBytes;
    }

    long[] nativeOrigin() {
        return nativeUnits(origin);
    }

    long[] nativeSize() {
        return nativeUnits(size);
    }

    long rowPitch() {
        return rowLength * elementBytes;
    }

    long slicePitch() {
        return sliceLength * elementBytes;
    }

    /** OpenCL counts x in pixels for an image and in bytes for a buffer. */
    private long[] nativeUnits(Extent extent) {
        return new long[] {form == Form.IMAGE ? extent.x() : extent.x() * elementBytes, extent.y(), extent.z()};
    }
}
