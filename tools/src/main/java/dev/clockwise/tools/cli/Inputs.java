package dev.clockwise.tools.cli;

import dev.clockwise.Kernel;
import dev.clockwise.Parameter;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.function.LongSupplier;
import java.util.random.RandomGenerator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import picocli.CommandLine.Option;

/** What the user says about the parameters, by name, and the bytes that follow from it. */
final class Inputs {
    @Option(
            names = {"-a", "--arg"},
            paramLabel = "NAME=VALUE",
            description = "A scalar (n=1024), vector (v=1,2,3,4), field (p.mass=2) or sampler (s=linear). For a buffer"
                    + " or image: one value for all elements, or random ones from LOW..HIGH.")
    Map<String, String> values = new LinkedHashMap<>();

    @Option(
            names = {"-l", "--length"},
            paramLabel = "NAME=SIZES",
            description =
                    "The elements of a buffer or local pointer, or an image's size. Default: one for each work-item, except in local memory.")
    Map<String, Sizes> lengths = new LinkedHashMap<>();

    @Option(
            names = {"-i", "--input"},
            paramLabel = "NAME=FILE",
            description = "A file with the raw bytes of a buffer, image or struct.")
    Map<String, Path> files = new LinkedHashMap<>();

    @Option(
            names = "--format",
            paramLabel = "NAME=FORMAT",
            description = "An image's format, such as R_FLOAT or RGBA_UINT8. Default: RGBA_FLOAT.")
    Map<String, String> formats = new LinkedHashMap<>();

    @Option(names = "--seed", paramLabel = "N", description = "The seed of the random data. Default: 1.")
    long seed = 1;

    /** Refuses what would have no effect, since it is probably a slip. */
    void requireUsedBy(List<Kernel> kernels) throws IOException {
        List<Parameter> all =
                kernels.stream().flatMap(kernel -> kernel.parameters().stream()).toList();
        requireAmong("--arg", values, all.stream().flatMap(Inputs::valueNames));
        requireAmong("--length", lengths, names(all, ParameterKind.BUFFER, ParameterKind.LOCAL, ParameterKind.IMAGE));
        requireAmong("--input", files, names(all, ParameterKind.BUFFER, ParameterKind.VALUE, ParameterKind.IMAGE));
        requireAmong("--format", formats, names(all, ParameterKind.IMAGE));
        for (Map.Entry<String, Path> file : files.entrySet()) {
            ResultFiles.requireReadable(file.getValue());
            if (values.keySet().stream().anyMatch(name -> (name + ".").startsWith(file.getKey() + "."))) {
                throw new IllegalArgumentException(file.getKey() + " has both an --arg and an --input; give one");
            }
        }
    }

    private static Stream<String> valueNames(Parameter parameter) {
        return ParameterKind.of(parameter) == ParameterKind.LOCAL
                ? Stream.empty()
                : Stream.concat(
                        Stream.of(parameter.name()), parameter.fields().stream().map(field -> path(parameter, field)));
    }

    private static Stream<String> names(List<Parameter> all, ParameterKind... kinds) {
        return all.stream()
                .filter(parameter -> List.of(kinds).contains(ParameterKind.of(parameter)))
                .map(Parameter::name);
    }

    private static void requireAmong(String option, Map<String, ?> given, Stream<String> names) {
        List<String> known = names.distinct().toList();
        for (String name : given.keySet()) {
            if (!known.contains(name)) {
                throw new IllegalArgumentException("There is no parameter " + name + " that takes " + option + "; "
                        + (known.isEmpty() ? "none does" : "those that do are " + String.join(", ", known)));
            }
        }
    }

    /** Returns the name by which {@code --arg} sets a field. */
    static String path(Parameter parameter, Parameter.Field field) {
        return field.name().isEmpty() ? parameter.name() : parameter.name() + "." + field.name();
    }

    /** Returns the text that was given for a field, or for its whole parameter. */
    Optional<String> valueOf(Parameter parameter, Parameter.Field field) {
        return Optional.ofNullable(values.getOrDefault(path(parameter, field), values.get(parameter.name())));
    }

    /** Says in a few words what {@link #fill} puts into a parameter. */
    String describe(Parameter parameter) {
        Path file = files.get(parameter.name());
        return file != null
                ? "from " + file
                : parameter.fields().isEmpty()
                        ? "zeros"
                        : parameter.fields().stream()
                                .map(field ->
                                        (field.name().isEmpty() ? "" : field.name() + "=") + textOf(parameter, field))
                                .collect(Collectors.joining(" "));
    }

    private String textOf(Parameter parameter, Parameter.Field field) {
        return valueOf(parameter, field).orElse(Scalar.of(field.type()).usualValues());
    }

    /** Fills zeroed memory with a whole number of a parameter's elements. */
    void fill(Parameter parameter, MemorySegment data) throws IOException {
        Path file = files.get(parameter.name());
        if (file != null) {
            copy(file, parameter, data);
        } else if (parameter.fields().isEmpty()
                && !values.getOrDefault(parameter.name(), "0").equals("0")) {
            throw new IllegalArgumentException("The compiler does not tell which numbers " + parameter
                    + " holds, so give its bytes with --input " + parameter.name() + "=FILE");
        } else {
            parameter.fields().forEach(field -> generate(parameter, field, data));
        }
    }

    private static void copy(Path file, Parameter parameter, MemorySegment data) throws IOException {
        try (FileChannel channel = FileChannel.open(file);
                Arena arena = Arena.ofConfined()) {
            if (channel.size() != data.byteSize()) {
                throw new IllegalArgumentException(
                        file + " has " + channel.size() + " bytes, but " + parameter + " takes " + data.byteSize());
            }
            data.copyFrom(channel.map(FileChannel.MapMode.READ_ONLY, 0, channel.size(), arena));
        }
    }

    private void generate(Parameter parameter, Parameter.Field field, MemorySegment data) {
        Scalar scalar = Scalar.of(field.type());
        // Seeded by name, so that one parameter's data does not depend on the others.
        RandomGenerator random =
                new SplittableRandom(seed << 32 ^ path(parameter, field).hashCode());
        // A vector of three takes the room of four.
        boolean padded = field.type().toString().endsWith("3");
        int[] offsets = IntStream.range(0, field.bytes() / scalar.bytes())
                .filter(slot -> !padded || slot % 4 != 3)
                .map(slot -> field.offset() + slot * scalar.bytes())
                .toArray();
        String text = textOf(parameter, field);
        List<LongSupplier> lanes;
        try {
            lanes = Arrays.stream(text.split(",", -1))
                    .map(part -> scalar.values(part.strip(), random))
                    .toList();
            if (lanes.size() != 1 && lanes.size() != offsets.length) {
                throw new IllegalArgumentException(
                        "give one value" + (offsets.length > 1 ? " or " + offsets.length : ""));
            }
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(
                    "Cannot set " + field.type() + " " + path(parameter, field) + " to " + text + ": " + e.getMessage(),
                    e);
        }
        for (long element = 0; element < data.byteSize(); element += parameter.bytes()) {
            for (int lane = 0; lane < offsets.length; lane++) {
                scalar.put(
                        data,
                        element + offsets[lane],
                        lanes.get(lane % lanes.size()).getAsLong());
            }
        }
    }
}
