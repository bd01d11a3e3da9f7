package dev.clockwise;

import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.CheckReturnValue;
import dev.clockwise.internal.driver.Block;
import dev.clockwise.internal.memory.Allocation;
import dev.clockwise.trace.Extent;
import java.util.function.Supplier;

/**
 * A 1-D, 2-D or 3-D image or an array of images, which kernels read through a {@link Sampler}. Made by {@link
 * Context#image}, and transferred, copied and filled as any {@link Region} is.
 *
 * @param <A> the Java array that holds its channels
 */
public final class Image<A> extends Region<A> implements AutoCloseable {
    private final ImageShape shape;
    private final Access access;

    Image(Context context, Allocation memory, ImageFormat<A> format, ImageShape shape, Access access) {
        super(context, memory, format.pixel(), whole(format, shape), format);
        this.shape = shape;
        this.access = access;
    }

    static Block whole(ImageFormat<?> format, ImageShape shape) {
        Extent size = shape.extent();
        return new Box(0, 0, 0, size.x(), size.y(), size.z())
                .within(size, Block.Form.IMAGE, format.pixel().bytes(), shape);
    }

    static Supplier<String> describing(ImageFormat<?> format, ImageShape shape) {
        return () -> "image " + format + " " + shape;
    }

    /** Returns the format of its pixels. */
    public ImageFormat<A> format() {
        return requireNonNull(format);
    }

    /** Returns its size. */
    public ImageShape shape() {
        return shape;
    }

    /** Returns what kernels may do with it. */
    public Access access() {
        return access;
    }

    /** Returns some of its pixels, to transfer, copy or fill. */
    @CheckReturnValue
    public Region<A> region(Box box) {
        return new Region<>(
                context, memory, type, box.within(shape.extent(), Block.Form.IMAGE, type.bytes(), this), format);
    }

    /** Closes the image without waiting. Commands that are already enqueued still run. Closing twice is harmless. */
    @Override
    public void close() {
        memory.close();
    }

    @Override
    public String toString() {
        return memory.toString();
    }
}
