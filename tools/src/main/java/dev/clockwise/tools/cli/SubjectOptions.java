package dev.clockwise.tools.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.clockwise.Context;
import dev.clockwise.Kernel;
import dev.clockwise.Program;
import dev.clockwise.Source;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The options that say what runs. Any of files, kernels, ranges and groups may be given twice, for a comparison. */
final class SubjectOptions {
    private static final List<Sizes> USUAL_RANGES =
            List.of(Sizes.of(1L << 20), Sizes.of(1024L, 1024L), Sizes.of(128L, 128L, 64L));
    private static final List<Sizes> USUAL_GROUPS = List.of(Sizes.of(64L), Sizes.of(8L, 8L), Sizes.of(4L, 4L, 4L));

    @Parameters(
            arity = "1..2",
            paramLabel = "FILE.cl",
            description = "The source. A second file is compared with the first.")
    List<Path> files = new ArrayList<>();

    @Option(
            names = {"-k", "--kernel"},
            paramLabel = "NAME",
            description = "The kernel, if the file has several. Give two to compare them.")
    List<String> kernels = new ArrayList<>();

    @Option(
            names = {"-r", "--range"},
            paramLabel = "SIZES",
            description = "The work-items, such as 4096 or 1024x768. Default in one dimension: 1048576.")
    List<Sizes> ranges = new ArrayList<>();

    @Option(
            names = {"-g", "--groups"},
            paramLabel = "SIZES",
            converter = Sizes.OrAuto.class,
            description = "The size of a group, such as 16x16, or auto for the driver's choice.")
    List<Sizes> groups = new ArrayList<>();

    @Option(
            names = {"-D", "--define"},
            paramLabel = "NAME[=VALUE]",
            mapFallbackValue = "1",
            description = "A macro.")
    Map<String, String> defines = new LinkedHashMap<>();

    @Option(
            names = {"-I", "--include"},
            paramLabel = "FOLDER",
            description = "A folder of headers.")
    List<Path> includes = new ArrayList<>();

    @Option(
            names = "--option",
            paramLabel = "OPTION",
            description = "An option for the compiler: --option=-cl-mad-enable.")
    List<String> options = new ArrayList<>();

    /** Returns 1, or 2 for a comparison. */
    int count() {
        int count = Stream.of(files, kernels, ranges, groups)
                .mapToInt(List::size)
                .max()
                .orElseThrow();
        if (count > 2) {
            throw new IllegalArgumentException(
                    "Two launches can be compared, so give at most two each of files, --kernel, --range and --groups");
        }
        return count;
    }

    /** Builds the kernels, and notes what their launches lack. */
    List<Subject> build(Context cl, Inputs inputs, MissingValues missing) throws IOException {
        List<Program> programs =
                files.stream().map(file -> cl.build(source(file))).toList();
        List<Subject> subjects = new ArrayList<>();
        for (int i = 0; i < count(); i++) {
            List<String> names = pick(programs, i).kernelNames();
            if (names.isEmpty()) {
                throw new IllegalArgumentException(pick(files, i) + " has no kernel");
            }
            if (kernels.isEmpty() && names.size() > 1) {
                missing.add("the kernel, one of " + String.join(", ", names), "--kernel " + names.getFirst());
                return List.of();
            }
            Kernel kernel = pick(programs, i).kernel(pick(kernels.isEmpty() ? names : kernels, i));
            KernelText text = KernelText.of(kernel, new String(Files.readAllBytes(pick(files, i)), UTF_8));
            Sizes range = range(i, text, missing);
            Subject subject = new Subject(name(i, kernel), kernel, range, groups(i, kernel, range, text, missing));
            missing.addParametersOf(subject, text, inputs);
            subjects.add(subject);
        }
        inputs.requireUsedBy(subjects.stream().map(Subject::kernel).toList());
        return List.copyOf(subjects);
    }

    private Source source(Path file) {
        Source source = Source.file(file);
        for (Map.Entry<String, String> define : defines.entrySet()) {
            source = source.define(define.getKey(), define.getValue());
        }
        for (Path folder : includes) {
            source = source.includeFrom(folder);
        }
        for (String option : options) {
            source = source.option(option);
        }
        return source;
    }

    private Sizes range(int index, KernelText text, MissingValues missing) {
        if (!ranges.isEmpty()) {
            return pick(ranges, index);
        }
        Sizes usual = USUAL_RANGES.get(text.dimensions() - 1);
        if (usual.dimensions() > 1) {
            missing.add("the range", "--range " + usual);
        }
        return usual;
    }

    private Sizes groups(int index, Kernel kernel, Sizes range, KernelText text, MissingValues missing) {
        if (groups.isEmpty()) {
            // The driver's choice could overrun the kernel's local arrays.
            if (!text.usesGroups() || kernel.requiredGroupSize().isPresent()) {
                return Sizes.AUTO;
            }
            Sizes usual = USUAL_GROUPS.get(range.dimensions() - 1);
            missing.add("the groups", "--groups " + usual);
            return usual;
        }
        Sizes given = pick(groups, index);
        if (!given.equals(Sizes.AUTO) && given.dimensions() != range.dimensions()) {
            if (ranges.isEmpty()) {
                missing.add("the range", "--range " + USUAL_RANGES.get(given.dimensions() - 1));
            } else {
                throw new IllegalArgumentException(
                        "--groups " + given + " and --range " + range + " must have the same number of dimensions");
            }
        }
        return given;
    }

    /** Names a subject by its kernel, and by whatever else tells it from the other one. */
    private String name(int index, Kernel kernel) {
        boolean sameKernel = kernels.size() < 2;
        return (files.size() > 1 ? files.get(index) + ":" : "")
                + kernel.name()
                + (sameKernel && files.size() == 1 && ranges.size() > 1 ? " -r " + ranges.get(index) : "")
                + (sameKernel && files.size() == 1 && groups.size() > 1 ? " -g " + groups.get(index) : "");
    }

    private static <T> T pick(List<T> given, int index) {
        return given.get(Math.min(index, given.size() - 1));
    }
}
