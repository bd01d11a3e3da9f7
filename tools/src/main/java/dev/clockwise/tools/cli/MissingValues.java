package dev.clockwise.tools.cli;

import dev.clockwise.Parameter;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;

/** Collects all that a launch needs and cannot be guessed, so that one message asks for everything. */
final class MissingValues {
    private final Map<String, String> examples = new LinkedHashMap<>();

    /** Notes what is missing, and the options that would supply it. */
    void add(String what, String example) {
        examples.putIfAbsent(what, example);
    }

    /** Notes what a subject's parameters lack. */
    void addParametersOf(Subject subject, KernelText text, Inputs inputs) {
        for (Parameter parameter : subject.kernel().parameters()) {
            String name = parameter.name();
            boolean hasFile = inputs.files.containsKey(name);
            boolean hasLength = inputs.lengths.containsKey(name);
            switch (ParameterKind.of(parameter)) {
                case VALUE -> {
                    if (!hasFile) {
                        addFields(parameter, subject.range(), inputs);
                    }
                }
                case BUFFER -> {
                    if (parameter.bytes() == 0 && !hasFile && !hasLength) {
                        add(
                                "the bytes of " + parameter,
                                "--length " + name + "=" + 4 * subject.range().volume());
                    }
                }
                case LOCAL -> {
                    // No guard can show that local memory was too short, so its length is never assumed.
                    if (!hasLength) {
                        add(
                                "the length of " + parameter,
                                "--length " + name + "=" + subject.groupVolume().orElse(64L));
                    }
                }
                case IMAGE -> {
                    if (text.usesIntegerPixels() && !inputs.formats.containsKey(name)) {
                        add("the format of " + parameter, "--format " + name + "=RGBA_UINT8");
                    }
                }
                case SAMPLER -> {}
            }
        }
    }

    private void addFields(Parameter parameter, Sizes range, Inputs inputs) {
        if (parameter.fields().isEmpty()) {
            add("the bytes of " + parameter, "--input " + parameter.name() + "=FILE");
        }
        for (Parameter.Field field : parameter.fields()) {
            if (inputs.valueOf(parameter, field).isEmpty()) {
                String path = Inputs.path(parameter, field);
                add(field.type() + " " + path, "--arg " + path + "=" + exampleFor(path, field, range));
            }
        }
    }

    /** Suggests a size of the range where the name sounds like one. */
    private static long exampleFor(String path, Parameter.Field field, Sizes range) {
        Scalar scalar = Scalar.of(field.type());
        if (scalar.isFloatingPoint() || scalar.bytes() < Integer.BYTES) {
            return 1;
        }
        return switch (path.substring(path.lastIndexOf('.') + 1).toLowerCase(Locale.ROOT)) {
            case "n", "m", "k", "w", "width", "cols", "columns", "nx" -> range.get(0);
            case "h", "height", "rows", "ny" -> range.get(1);
            case "count", "size", "length", "len" -> range.volume();
            default -> 1;
        };
    }

    /** Fails if anything is missing, with the user's command line completed by examples. */
    void requireNone(List<String> arguments) {
        if (!examples.isEmpty()) {
            throw new IllegalArgumentException("Missing: " + String.join(", ", examples.keySet())
                    + ". For example:\n  clockwise "
                    + arguments.stream().map(MissingValues::quoted).collect(Collectors.joining(" ")) + " "
                    + String.join(" ", examples.values()));
        }
    }

    private static String quoted(String word) {
        return word.matches("[\\w./=,:+@-]+") ? word : "'" + word.replace("'", "'\\''") + "'";
    }
}
