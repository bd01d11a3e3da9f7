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
        return String.join(" ", plus(options, ARGUMENT_INFO));
    }

    /** Reads the files as they are now. */
    public Unit expand() {
        StringBuilder text = new StringBuilder("#line 1 \"defines\"\n");
        // Lines of source rather than -D options, which each driver splits and unquotes in its own way.
        defines.forEach((name, value) ->
                text.append("#define ").append(name).append(' ').append(value).append('\n'));
        Set<SourceFile> unresolved = new Inliner(this, text).run();
        boolean complete = unresolved.isEmpty();
        String allOptions = compilerOptions();
        if (!complete) {
            allOptions += searchPath(unresolved);
        }
        boolean cacheable = cached
                && complete
                && !FILE_OPTION.matcher(allOptions).find()
                && OUTSIDE_INPUTS.stream()
                        .noneMatch(word ->
                                text.indexOf(word) >= 0 || compilerOptions().contains(word));
        return new Unit(root.name(), text.toString(), allOptions, cacheable);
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
