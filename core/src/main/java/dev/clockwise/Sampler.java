package dev.clockwise;

import dev.clockwise.internal.context.NativeContext;
import dev.clockwise.internal.context.Owned;
import dev.clockwise.internal.driver.Handle;
import dev.clockwise.internal.driver.MemoryCalls;

/**
 * How a kernel reads an image. It is a plain value for a {@code sampler_t} parameter; the context makes the native object
 * when it is first used, and releases it.
 *
 * @param normalized whether coordinates run from 0 to 1 rather than in pixels
 */
public record Sampler(Filter filter, Addressing addressing, boolean normalized) {
    /** The nearest pixel, by pixel coordinates, with the edge repeated outside the image. */
    public static final Sampler NEAREST = new Sampler(Filter.NEAREST, Addressing.CLAMP_TO_EDGE, false);

    /** Interpolated, by pixel coordinates, with the edge repeated outside the image. */
    public static final Sampler LINEAR = new Sampler(Filter.LINEAR, Addressing.CLAMP_TO_EDGE, false);

    /** What is read between pixels. */
    public enum Filter {
        NEAREST(0x1140),
        LINEAR(0x1141);

        final int code;

        Filter(int code) {
            this.code = code;
        }
    }

    /** What is read outside the image. */
    public enum Addressing {
        /** Undefined. */
        NONE(0x1130),
        CLAMP_TO_EDGE(0x1131),
        /** The border colour, which is zero. */
        CLAMP(0x1132),
        REPEAT(0x1133),
        MIRRORED_REPEAT(0x1134);

        final int code;

        Addressing(int code) {
            this.code = code;
        }
    }

    public Sampler {
        if (!normalized && (addressing == Addressing.REPEAT || addressing == Addressing.MIRRORED_REPEAT)) {
            throw new IllegalArgumentException(addressing + " needs normalized coordinates");
        }
    }

    Owned<Handle.Sampler> create(NativeContext context) {
        MemoryCalls calls = context.driver().memory();
        return Owned.of(
                context, calls.createSampler(context.handle(), normalized, addressing.code, filter.code), toString());
    }
}
