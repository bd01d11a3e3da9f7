package dev.clockwise.tools.cli;

import static java.util.Objects.requireNonNull;

import dev.clockwise.Argument;
import dev.clockwise.Context;
import dev.clockwise.Image;
import dev.clockwise.Launch;
import dev.clockwise.Parameter;
import dev.clockwise.Region;
import dev.clockwise.Sampler;
import dev.clockwise.trace.Units;
import java.io.IOException;
import java.io.PrintWriter;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Makes the arguments of one or two subjects. Parameters of the same name and kind of number share their memory. */
final class Arguments {
    /** The constant memory that every device has. */
    private static final long CONSTANT_BYTES = 64 * 1024;

    private final Context cl;
    private final Inputs inputs;
    private final List<Subject> subjects;
    private final Arena arena;
    private final PrintWriter log;
    private final Map<String, DeviceData<?>> memory = new LinkedHashMap<>();

    Arguments(Context cl, Inputs inputs, List<Subject> subjects, Arena arena, PrintWriter log) {
        this.cl = cl;
        this.inputs = inputs;
        this.subjects = subjects;
        this.arena = arena;
        this.log = log;
    }

    /** Returns a subject's launch, and logs what was made for it, since much of that is assumed. */
    Launch launchOf(Subject subject) throws IOException {
        log.println(subject);
        List<Object> values = new ArrayList<>();
        for (Parameter parameter : subject.kernel().parameters()) {
            values.add(
                    switch (ParameterKind.of(parameter)) {
                        case BUFFER -> buffer(parameter);
                        case IMAGE -> image(parameter, subject);
                        case LOCAL -> local(parameter);
                        case SAMPLER -> sampler(parameter);
                        case VALUE -> value(parameter);
                    });
        }
        return subject.launch(values.toArray());
    }

    /** Returns the buffers and images of a subject whose launch has been made. */
    List<DeviceData<?>> memoryOf(Subject subject) {
        return subject.kernel().parameters().stream()
                .<DeviceData<?>>flatMap(parameter -> Stream.ofNullable(memory.get(key(parameter))))
                .toList();
    }

    private static String key(Parameter parameter) {
        return parameter.name() + " " + ParameterKind.of(parameter) + " " + scalarOf(parameter);
    }

    /** Returns the one kind of number in an element, by which outputs are compared; or else bytes. */
    private static Scalar scalarOf(Parameter parameter) {
        List<Scalar> kinds = parameter.fields().stream()
                .map(field -> Scalar.of(field.type()))
                .distinct()
                .toList();
        return kinds.size() == 1 && parameter.bytes() % kinds.getFirst().bytes() == 0 ? kinds.getFirst() : Scalar.UCHAR;
    }

    private Region<?> buffer(Parameter parameter) throws IOException {
        DeviceData<?> data = memory.get(key(parameter));
        if (data == null) {
            long bytes = bufferBytes(parameter);
            if (bytes > cl.device().maxAllocationBytes()) {
                throw new IllegalArgumentException(parameter + " would take " + Units.bytes(bytes)
                        + ", and the device's largest buffer is "
                        + Units.bytes(cl.device().maxAllocationBytes())
                        + ". Give a smaller --range or --length.");
            }
            data = DeviceData.buffer(cl, parameter.name(), scalarOf(parameter).type, contents(parameter, bytes));
            memory.put(key(parameter), data);
        }
        log(parameter, data.region.bytes() / elementBytes(parameter) + " elements, " + inputs.describe(parameter));
        return data.region;
    }

    private long bufferBytes(Parameter parameter) throws IOException {
        long element = elementBytes(parameter);
        Sizes length = inputs.lengths.get(parameter.name());
        Path file = inputs.files.get(parameter.name());
        if (length != null) {
            return length.volume() * element;
        }
        if (file != null) {
            long bytes = Files.size(file);
            if (bytes == 0 || bytes % element != 0) {
                throw new IllegalArgumentException(
                        file + " has " + bytes + " bytes, but " + parameter + " takes elements of " + element);
            }
            return bytes;
        }
        long bytes = 0;
        for (Subject subject : subjects) {
            for (Parameter sharer : subject.kernel().parameters()) {
                if (key(sharer).equals(key(parameter))) {
                    bytes = Math.max(bytes, subject.range().volume() * elementBytes(sharer));
                }
            }
        }
        boolean isConstant = subjects.stream()
                .flatMap(subject -> subject.kernel().parameters().stream())
                .anyMatch(sharer -> key(sharer).equals(key(parameter))
                        && sharer.declaration().startsWith("constant "));
        long elements = Math.ceilDiv(bytes, element);
        return element * (isConstant ? Math.clamp(CONSTANT_BYTES / element, 1, elements) : elements);
    }

    private static long elementBytes(Parameter parameter) {
        return Math.max(1, parameter.bytes());
    }

    private Region<?> image(Parameter parameter, Subject subject) throws IOException {
        DeviceData<?> data = memory.get(key(parameter));
        if (data == null) {
            Image<?> image = Images.make(cl, parameter, subject.range(), inputs);
            data = DeviceData.image(
                    cl, parameter.name(), image, contents(Images.asPixels(parameter, image), image.bytes()));
            memory.put(key(parameter), data);
        }
        Image<?> image = (Image<?>) data.region;
        log(
                parameter,
                image.shape() + " " + image.format() + ", " + inputs.describe(Images.asPixels(parameter, image)));
        return image;
    }

    private Argument local(Parameter parameter) {
        long length = requireNonNull(inputs.lengths.get(parameter.name())).volume();
        log(parameter, length + " elements");
        return Argument.localBytes(length * elementBytes(parameter));
    }

    private Sampler sampler(Parameter parameter) {
        String filter = inputs.values.getOrDefault(parameter.name(), "nearest");
        log(parameter, filter);
        return switch (filter) {
            case "nearest" -> Sampler.NEAREST;
            case "linear" -> Sampler.LINEAR;
            default -> throw new IllegalArgumentException(parameter + " takes nearest or linear, not " + filter);
        };
    }

    private Argument value(Parameter parameter) throws IOException {
        byte[] bytes = contents(parameter, parameter.bytes()).toArray(ValueLayout.JAVA_BYTE);
        log(parameter, inputs.describe(parameter));
        return Argument.bytes(bytes);
    }

    private MemorySegment contents(Parameter parameter, long bytes) throws IOException {
        MemorySegment contents = arena.allocate(bytes);
        inputs.fill(parameter, contents);
        return contents;
    }

    private void log(Parameter parameter, String what) {
        log.println("  " + parameter + ": " + what);
    }
}
