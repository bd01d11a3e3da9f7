package dev.clockwise.internal.program;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Everything that the user says about how to build a program. */
public record Recipe(
        SourceFile root,
        Map<String, String> defines,
        List<String> options,
        List<Path> includeDirectories,
        boolean cached) {
    static final String ARGUMENT_INFO = "-cl-kernel-arg-info";

    private static final Pattern WORD = Pattern.compile("(?:\"[^\"]*+\"|\\S)++");
    private static final Pattern DEFINE_OPTION = Pattern.compile("-D\\s*(\\w+)=(\\S+)");
    private static final Pattern FILE_OPTION = Pattern.compile("(?:^|\\s)(?:--?i|@)");

    public static Recipe of(SourceFile root) {
        return new Recipe(root, Map.of(), List.of(), List.of(), true);
    }

    public Recipe withDefine(String name, String text) {
        Map<String, String> more = new TreeMap<>(defines);
        more.put(Defines.name(name), text);
        return new Recipe(root, more, options, includeDirectories, cached);
    }

    public Recipe withOption(String option) {
        // White space of any kind separates options, and a -I is one only at the start of a word.
        List<String> words =
                WORD.matcher(option).results().map(MatchResult::group).toList();
        if (String.join("", words).chars().anyMatch(c -> c != '\t' && Character.isISOControl(c))
                || !(words.isEmpty() || words.getFirst().startsWith("-"))) {
            throw new IllegalArgumentException("\"" + option
                    + "\" is no build option; give text that starts with - and has no control characters");
        }
        Recipe recipe = this;
        for (int start = 0, end = 1; start < words.size(); start = end++) {
            while (end < words.size() && !words.get(end).startsWith("-")) {
                end++;
            }
            String one = String.join(" ", words.subList(start, end));
            DEFINE_OPTION.matcher(one).results().forEach(d -> Defines.refuseDecimalComma(d.group(1), d.group(2)));
            recipe = one.startsWith("-I")
                    ? recipe.withIncludeDirectory(
                            Path.of(one.substring(2).strip().replace("\"", "")))
                    : new Recipe(root, defines, plus(recipe.options, one), recipe.includeDirectories, cached);
        }
        return recipe;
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

    /** Returns whether a define or an option may look for a file. */
    boolean includesThroughMacrosOrOptions() {
        return FILE_OPTION.matcher(compilerOptions()).find()
                || (defineLines() + compilerOptions()).contains("__has_include");
    }

    Unit unit(String text, boolean selfContained) {
        boolean dated = Stream.of("__DATE__", "__TIME")
                .anyMatch(word -> text.contains(word) || compilerOptions().contains(word));
        return new Unit(root.name(), text, compilerOptions(), cached && selfContained && !dated);
    }

    /** Moves the quotes of an option such as {@code -DN="a b"} to its ends. */
    static String quotedAsWholeWords(String options) {
        return WORD.matcher(options)
                .replaceAll(word -> word.group().contains("\"")
                        ? Matcher.quoteReplacement('"' + word.group().replace("\"", "") + '"')
                        : "$0");
    }

    /** No driver takes a directory with a quote in its name, so that is left out. */
    static String includeOption(Path directory) {
        String path = directory.toString();
        return path.contains("\"") ? "" : path.contains(" ") ? " -I \"" + path + "\"" : " -I " + path;
    }

    private static <T> List<T> plus(List<T> list, T last) {
        return Stream.concat(list.stream(), Stream.of(last)).toList();
    }
}
