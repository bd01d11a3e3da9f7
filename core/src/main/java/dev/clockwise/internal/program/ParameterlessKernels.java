package dev.clockwise.internal.program;

import dev.clockwise.error.BuildException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * NVIDIA's compiler writes assembly that does not parse when it is asked to describe a kernel that has no parameters. Such a source is
 * described from a copy in which every kernel has one, and is itself built without a description.
 */
final class ParameterlessKernels {
    private static final String PADDING = "clockwise_padding";
    private static final Pattern DECLARATION =
            Pattern.compile("(\\b(?:__)?kernel\\b[^;{}]{0,300}?\\bvoid\\s+\\w+\\s*\\()\\s*(?:void\\s*)?\\)");

    private ParameterlessKernels() {}

    /** Returns the copy, or throws the failure if it has another cause. */
    static Unit padded(Unit unit, BuildException failure) {
        Matcher declaration = DECLARATION.matcher(unit.inlined().replace(Inliner.LEFT_OUT_LINE, ""));
        if (!failure.log().contains("ptxas") || !declaration.find()) {
            throw failure;
        }
        // An include through a macro is still to be looked for beside the first file.
        String beside = unit.text().equals(unit.inlined())
                ? ""
                : Recipe.includeOption(
                        Path.of(unit.name(), "..").toAbsolutePath().normalize());
        return new Unit(unit.name(), declaration.replaceAll("$1int " + PADDING + ")"), unit.options() + beside, false);
    }

    static Unit undescribed(Unit unit) {
        return new Unit(unit.name(), unit.text(), unit.options().replace(Recipe.ARGUMENT_INFO, ""), false);
    }

    static Map<String, List<Param>> unpadded(Map<String, List<Param>> kernels) {
        Map<String, List<Param>> real = new TreeMap<>(kernels);
        real.replaceAll((name, params) ->
                params.stream().filter(param -> !param.name().equals(PADDING)).toList());
        return real;
    }
}
