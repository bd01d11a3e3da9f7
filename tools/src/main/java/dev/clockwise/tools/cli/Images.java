package dev.clockwise.tools.cli;

import dev.clockwise.Context;
import dev.clockwise.Image;
import dev.clockwise.ImageFormat;
import dev.clockwise.ImageFormat.Channel;
import dev.clockwise.ImageFormat.Order;
import dev.clockwise.ImageShape;
import dev.clockwise.Parameter;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Makes the image for a parameter. */
final class Images {
    private static final Pattern TYPE = Pattern.compile("image([123])d(_array)?_t");
    private static final List<Channel<?>> CHANNELS = List.of(
            Channel.SNORM8,
            Channel.SNORM16,
            Channel.UNORM8,
            Channel.UNORM16,
            Channel.INT8,
            Channel.INT16,
            Channel.INT32,
            Channel.UINT8,
            Channel.UINT16,
            Channel.UINT32,
            Channel.HALF,
            Channel.FLOAT);

    private Images() {}

    static Image<?> make(Context cl, Parameter parameter, Sizes range, Inputs inputs) {
        return cl.image(
                format(inputs.formats.getOrDefault(parameter.name(), "RGBA_FLOAT")),
                shape(parameter, inputs.lengths.getOrDefault(parameter.name(), range)));
    }

    /** Returns the parameter as one that points to the image's pixels, which can then be filled like a buffer. */
    static Parameter asPixels(Parameter parameter, Image<?> image) {
        int bytes = image.type().bytes();
        return new Parameter(
                parameter.name(),
                parameter.type(),
                parameter.declaration(),
                bytes,
                List.of(new Parameter.Field("", image.type(), 0, bytes)));
    }

    private static ImageFormat<?> format(String name) {
        for (Order order : Order.values()) {
            for (Channel<?> channel : CHANNELS) {
                if (name.equalsIgnoreCase(order + "_" + channel)) {
                    return new ImageFormat<>(order, channel);
                }
            }
        }
        throw new IllegalArgumentException("There is no image format " + name + ". Join one of "
                + List.of(Order.values()) + " and one of " + CHANNELS + ", as in RGBA_UNORM8.");
    }

    private static ImageShape shape(Parameter parameter, Sizes sizes) {
        Matcher type = TYPE.matcher(parameter.type());
        if (!type.find()) {
            throw new IllegalArgumentException("Cannot make " + parameter
                    + ": only 1-D, 2-D and 3-D images and arrays of them can be made, under their own type names");
        }
        int dimensions = Integer.parseInt(type.group(1));
        boolean isArray = type.group(2) != null;
        int needed = dimensions + (isArray ? 1 : 0);
        if (sizes.dimensions() != needed) {
            throw new IllegalArgumentException("The size " + sizes + " does not suit " + parameter
                    + ". Give one such as --length " + parameter.name() + "=256" + "x256".repeat(needed - 1));
        }
        return new ImageShape(
                sizes.get(0),
                dimensions > 1 ? sizes.get(1) : 0,
                dimensions > 2 ? sizes.get(2) : 0,
                isArray ? sizes.get(dimensions) : 0);
    }
}
