package dev.clockwise;

import dev.clockwise.internal.driver.Block;
import dev.clockwise.trace.Extent;
import java.util.List;

/** A rectangle or box of elements or pixels. In an array of images, the axis after the image's own counts layers. */
public record Box(long x, long y, long z, long width, long height, long depth) {
    public Box {
        if ((x | y | z | width | height | depth) < 0) {
            throw new IllegalArgumentException(
                    "A box cannot have a negative position or size: " + List.of(x, y, z, width, height, depth));
        }
    }

    /** Returns a rectangle. */
    public static Box of(long x, long y, long width, long height) {
        return new Box(x, y, 0, width, height, 1);
    }

    /** Returns the box as a block of a grid, having checked that it lies within. */
    Block within(Extent bounds, Block.Form form, int elementBytes, Object owner) {
        if (x > bounds.x() - width || y > bounds.y() - height || z > bounds.z() - depth) {
            throw new IllegalArgumentException(
                    this + " reaches outside the " + bounds.toString(3) + " elements of " + owner);
        }
        return new Block(
                form,
                elementBytes,
                new Extent(x, y, z),
                new Extent(width, height, depth),
                bounds.x(),
                bounds.x() * bounds.y());
    }
}
