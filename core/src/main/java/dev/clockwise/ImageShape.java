package dev.clockwise;

import com.google.errorprone.annotations.CheckReturnValue;
import dev.clockwise.internal.driver.DeviceSpec;
import dev.clockwise.internal.driver.MemoryCalls;
import dev.clockwise.trace.Extent;

/**
 * The size of an image, or of an array of images, in pixels. A size that the image does not have is 0.
 *
 * @param layers the number of images in an array, or 0 for a single image
 */
public record ImageShape(long width, long height, long depth, long layers) {
    private static final int IMAGE_2D = 0x10F1;
    private static final int IMAGE_3D = 0x10F2;
    private static final int IMAGE_2D_ARRAY = 0x10F3;
    private static final int IMAGE_1D = 0x10F4;
    private static final int IMAGE_1D_ARRAY = 0x10F5;

    public ImageShape {
        if (width < 1 || (height | depth | layers) < 0 || (depth > 0 && (height == 0 || layers > 0))) {
            throw new IllegalArgumentException("No image is " + width + " x " + height + " x " + depth + " with "
                    + layers + " layers: sizes are at least 1, and there are no arrays of 3-D images");
        }
    }

    /** Returns the shape of a 1-D image. */
    public static ImageShape of(long width) {
        return new ImageShape(width, 0, 0, 0);
    }

    /** Returns the shape of a 2-D image. */
    public static ImageShape of(long width, long height) {
        return new ImageShape(width, positive(height), 0, 0);
    }

    /** Returns the shape of a 3-D image. */
    public static ImageShape of(long width, long height, long depth) {
        return new ImageShape(width, positive(height), positive(depth), 0);
    }

    /** Returns the shape of an array of such 1-D or 2-D images. */
    @CheckReturnValue
    public ImageShape arrayOf(long count) {
        return new ImageShape(width, height, depth, positive(count));
    }

    private static long positive(long size) {
        if (size < 1) {
            throw new IllegalArgumentException("An image's sizes must be at least 1, not " + size);
        }
        return size;
    }

    /** Returns the size along the axes that a {@link Box} counts. */
    Extent extent() {
        return height == 0
                ? new Extent(width, Math.max(1, layers), 1)
                : new Extent(width, height, Math.max(1, Math.max(depth, layers)));
    }

    /** Returns the type that a kernel declares for it. */
    String kernelType() {
        return "image" + (depth > 0 ? 3 : height > 0 ? 2 : 1) + (layers > 0 ? "d_array_t" : "d_t");
    }

    MemoryCalls.ImageSpec spec(int order, int channel) {
        int single = depth > 0 ? IMAGE_3D : height > 0 ? IMAGE_2D : IMAGE_1D;
        int type = layers == 0 ? single : height > 0 ? IMAGE_2D_ARRAY : IMAGE_1D_ARRAY;
        return new MemoryCalls.ImageSpec(type, order, channel, width, height, depth, layers);
    }

    /** Reads a driver's description, in which the sizes that an image lacks may be 0 or 1. */
    static ImageShape of(MemoryCalls.ImageSpec spec) {
        return switch (spec.type()) {
            case IMAGE_1D -> of(spec.width());
            case IMAGE_1D_ARRAY -> of(spec.width()).arrayOf(spec.layers());
            case IMAGE_2D -> of(spec.width(), spec.height());
            case IMAGE_2D_ARRAY -> of(spec.width(), spec.height()).arrayOf(spec.layers());
            case IMAGE_3D -> of(spec.width(), spec.height(), spec.depth());
            default -> throw new IllegalArgumentException("Pipes and buffer images cannot be adopted");
        };
    }

    void requireFits(DeviceSpec device) {
        DeviceSpec.ImageLimits limits = device.images();
        if (limits == null) {
            throw new IllegalArgumentException(device.info().name() + " has no images; use a buffer");
        }
        Extent max = depth > 0 ? limits.max3d() : limits.max2d();
        if (width > max.x() || height > max.y() || depth > max.z() || layers > limits.maxLayers()) {
            throw new IllegalArgumentException("An image of " + this + " is over the limit of "
                    + device.info().name() + ": " + max.toString(depth > 0 ? 3 : 2) + " pixels and "
                    + limits.maxLayers() + " layers");
        }
    }

    @Override
    public String toString() {
        return width
                + (height > 0 ? " x " + height : "")
                + (depth > 0 ? " x " + depth : "")
                + (layers > 0 ? " in " + layers + " layers" : "");
    }
}
