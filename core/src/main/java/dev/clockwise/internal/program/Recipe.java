package dev.clockwise.internal.program;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Everything that the user says about how to build a program. */
public record Recipe(
        SourceFile root,
        Map<String, String> defines,
        List<String> options,
        List<Path> includeDirectories,
        boolean cached) {
    static final String ARGUMENT_INFO = "-cl-kernel-arg-info";

    private static final Pattern INCLUDE_OPTION = Pattern.compile("(?:^|\\s)-I\\s*(?:\"([^\"]+)\"|(.+?)(?=\\s+-|$))");
    private static final Pattern DEFINE_OPTION = Pattern.compile("-D\\s*(\\w+)=(\\S+)");
    private static final Pattern FILE_OPTION = Pattern.compile("(?:^|\\s)(?:--?i|@)");
    // What makes a build depend on more than the text that we hand over.
    private static final List<String> OUTSIDE_INPUTS =
            List.of("__DATE__", "__TIME", "__has_include", "include_next", "#import", "#embed");

    public static Recipe of(SourceFile root) {
        return new Recipe(root, Map.of(), List.of(), List.of(), true);
    }

    public Recipe withDefine(String name, String text) {
        Map<String, String> more = new TreeMap<>(defines);
        more.put(Defines.name(name), text);
        return new Recipe(root, more, options, includeDirectories, cached);
    }

    public Recipe withOption(String option) {
        if (option.chars().anyMatch(Character::isISOControl) || !option.strip().startsWith("-")) {
            throw new IllegalArgumentException(
                    "\"" + option + "\" is no build option; give one line that starts with -");
        }
        DEFINE_OPTION.matcher(option).results().forEach(d -> Defines.refuseDecimalComma(d.group(1), d.group(2)));
        Matcher include = INCLUDE_OPTION.matcher(option.strip());
        Recipe recipe = this;
        while (include.find()) {
            recipe = recipe.withIncludeDirectory(Path.of(include.group(include.group(1) == null ? 2 : 1)));
        }
        String rest = include.replaceAll("").strip();
        return rest.isEmpty()
                ? recipe
                : new Recipe(root, defines, plus(options, rest), recipe.includeDirectories, cached);
    }

    public Recipe withIncludeDirectory(Path directory) {
        return new Recipe(root, defines, options, plus(includeDirectories, directory), cached);
    }

    public Recipe uncached() {
        return new Recipe(root, defines, options, includeDirectories, false);
    }

    String compilerOptions() {
        return options.isEmpty() ? ARGUMENT_INFO : String.join(" ", options) + " " + ARGUMENT_INFO;
    }

    /** Returns lines of source rather than -D options, which each driver splits and unquotes in its own way. */
    String defineLines() {
        StringBuilder text = new StringBuilder("#line 1 \"defines\"\n");
        for (Map.Entry<String, String> define : defines.entrySet()) {
            text.append("#define ")
                    .append(define.getKey())
                    .append(' ')
                    .append(define.getValue())
                    .append('\n');
        }
        return text.toString();
    }

    /** Completes expanded text, in which some files have includes that were left to the compiler. */
    Unit unit(String text, Set<SourceFile> unresolved) {
        String allOptions = compilerOptions() + (unresolved.isEmpty() ? "" : searchPath(unresolved));
        boolean cacheable = cached
                && unresolved.isEmpty()
                && !FILE_OPTION.matcher(allOptions).find()
                && OUTSIDE_INPUTS.stream().noneMatch(word -> text.contains(word) || allOptions.contains(word));
        return new Unit(root.name(), text, allOptions, cacheable);
    }

    /** Tells the compiler where to look for the includes that were left to it. */
    private String searchPath(Set<SourceFile> including) {
        Stream<Path> beside = including.stream()
                .flatMap(file -> Stream.ofNullable(
                        file instanceof SourceFile.Disk disk ? disk.path().getParent() : null));
        return Stream.concat(beside, includeDirectories.stream())
                .map(folder -> folder.toAbsolutePath().toString())
                .filter(folder -> !folder.contains("\""))
                .map(folder -> folder.contains(" ") ? " -I \"" + folder + "\"" : " -I " + folder)
                .collect(Collectors.joining());
    }

    private static <T> List<T> plus(List<T> list, T last) {
        return Stream.concat(list.stream(), Stream.of(last)).toList();
    }
}
