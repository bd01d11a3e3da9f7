package dev.clockwise.internal.program;

import dev.clockwise.internal.program.Includes.Found;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Replaces each {@code #include} with its file, between {@code #line} directives, so that the text can be cached, read from a jar
 * and compiled on another machine. It knows no macro and evaluates no condition. What it leaves out becomes an {@code #error},
 * which the compiler meets only if that branch is live, and what it cannot copy exactly is for {@link DriverIncludes}.
 */
final class Inliner {
    /** The error in place of a file that was left out. A compiler that meets it must follow the includes itself. */
    static final String LEFT_OUT = "clockwise_left_out";

    static final String LEFT_OUT_LINE = "#error " + LEFT_OUT + "\n";

    private static final int MAX_DEPTH = 64;
    // Headers that all include each other would grow exponentially. Most repeats are skipped anyway.
    private static final int GUARDED_REPEAT_BYTES = 256 << 10;
    private static final int CONDITIONAL_REPEAT_BYTES = SourceFile.MAX_BYTES / 4;

    private static final Pattern PATH = Pattern.compile("\"([^\"]+)\"|<([^>]+)>");
    private static final Pattern HAS_INCLUDE = Pattern.compile("\\b__has_include\\s*\\(\\s*(?:" + PATH + ")\\s*\\)");
    private static final Pattern HAS_INCLUDE_SUPPORT =
            Pattern.compile("\\b(?:defined|ifn?def|define)[\\s(]*__has_include\\b");
    private static final List<String> OTHER_INCLUDES = List.of("include_next", "import", "embed");

    private final Recipe recipe;
    private final Includes includes;
    private final StringBuilder out = new StringBuilder();
    private final Map<Found, Header> headers = new HashMap<>();
    private final List<Found> stack = new ArrayList<>();
    private long repeatedBytes;
    private boolean exact = true;
    private boolean selfContained = true;

    Inliner(Recipe recipe, Includes includes) {
        this.recipe = recipe;
        this.includes = includes;
    }

    Unit run() {
        out.append(recipe.defineLines());
        Found root = includes.root();
        inline(root, Header.of(root.name(), root.text()));
        String text = out.toString();
        exact &= !recipe.includesThroughMacrosOrOptions()
                && !text.contains("__INCLUDE_LEVEL__")
                && !(text.contains("_Pragma")
                        && Pattern.compile("[(\"]\\s*once\\b").matcher(text).find());
        return recipe.unit(text, selfContained && exact);
    }

    /** Returns whether the text means what the files do, provided that the compiler meets no {@link #LEFT_OUT}. */
    boolean isExact() {
        return exact;
    }

    private void inline(Found file, Header header) {
        if (stack.size() > MAX_DEPTH) {
            throw new IllegalArgumentException(
                    "Includes nest deeper than the limit of " + MAX_DEPTH + " at " + file.name());
        }
        headers.put(file, header);
        stack.add(file);
        mark(file, 1);
        boolean shifted = false;
        int depth = header.guard() == null ? 0 : -1;
        for (Lines.Line line : header.lines()) {
            boolean isInclude = line.directive().equals("include");
            if (isInclude) {
                include(file, line, depth > 0);
                shifted = true;
                exact &= !header.renumbers();
            } else {
                copy(file, line);
            }
            depth += line.nesting();
            // The #line after an include counts for nothing in a branch that the compiler skips.
            if (isInclude || (shifted && (line.closesBranch() || line.switchesBranch()))) {
                mark(file, line.next());
            }
        }
        stack.removeLast();
    }

    private void copy(Found file, Lines.Line line) {
        exact &= !OTHER_INCLUDES.contains(line.directive());
        if (line.isPragmaOnce()) {
            emit(line.replacedBy("#define " + onceMacro(file)));
        } else if (line.joined().contains("__has_include")) {
            String answered = HAS_INCLUDE.matcher(line.joined()).replaceAll(test -> hasInclude(file, test));
            String others = HAS_INCLUDE.matcher(answered).replaceAll("");
            // In a macro it is relative to the file that uses the macro.
            exact &= !HAS_INCLUDE_SUPPORT.matcher(others).replaceAll("").contains("__has_include")
                    && (line.directive().endsWith("if") || answered.equals(line.joined()));
            emit(line.replacedBy(answered));
        } else {
            emit(line.text());
        }
    }

    private String hasInclude(Found from, MatchResult path) {
        return find(from, path) != null ? " 1 " : path.group(1) != null ? " 0 " : "$0";
    }

    private @Nullable Found find(Found from, MatchResult path) {
        boolean quoted = path.group(1) != null;
        Found file =
                includes.find(quoted ? from : null, path.group(quoted ? 1 : 2).replace('\\', '/'));
        // It may be a header of the driver's own.
        selfContained &= quoted || file != null;
        return file;
    }

    private void include(Found from, Lines.Line line, boolean conditional) {
        Matcher path = PATH.matcher(line.operand());
        if (!path.lookingAt()) {
            // The name is a macro. Outside any condition, a compile that meets the error can be spared.
            exact &= conditional;
            emit(LEFT_OUT_LINE + line.text());
            return;
        }
        Found file = find(from, path);
        if (file != null) {
            follow(file);
        } else if (path.group(1) != null) {
            error("cannot find " + path.group(1) + " beside " + from.name() + " or in the include directories "
                    + recipe.includeDirectories());
        } else {
            emit(line.text());
        }
    }

    private void follow(Found file) {
        Header header = headers.get(file);
        if (header != null) {
            repeat(file, header);
            return;
        }
        try {
            header = Header.of(file.name(), file.text());
        } catch (IllegalArgumentException e) {
            error(String.valueOf(e.getMessage()));
            return;
        }
        inline(file, header);
    }

    private void repeat(Found file, Header header) {
        emit("#ifndef " + onceMacro(file));
        long allowedBytes = header.isGuarded()
                ? GUARDED_REPEAT_BYTES
                : header.conditional() ? CONDITIONAL_REPEAT_BYTES : Long.MAX_VALUE;
        // A second turn lets a guard of any form, or that of another file, end a cycle.
        int turns = header.isGuarded() ? 1 : 2;
        List<Found> cycle = stack.contains(file) ? stack.subList(stack.lastIndexOf(file), stack.size()) : List.of();
        if (!cycle.isEmpty()
                && headers.entrySet().stream()
                        .noneMatch(h -> h.getValue().conditional() && cycle.contains(h.getKey()))) {
            error("include cycle: " + cycle.stream().map(f -> f.name() + " -> ").collect(Collectors.joining())
                    + file.name());
        } else if (Collections.frequency(stack, file) < turns
                && repeatedBytes < allowedBytes
                && stack.size() < MAX_DEPTH / 2) {
            repeatedBytes += file.text().length() + file.name().length();
            inline(file, header);
        } else if (header.guard() != null) {
            mark(file, header.guard().number());
            copy(file, header.guard());
            emit(LEFT_OUT_LINE + "#endif");
        } else {
            emit(LEFT_OUT_LINE);
        }
        emit("#endif");
    }

    private static String onceMacro(Found file) {
        return "CLOCKWISE_ONCE_" + file.firstNumber();
    }

    private void error(String message) {
        emit("#error " + Lines.quoted(message));
    }

    private void mark(Found file, int line) {
        emit(Lines.mark(file.name(), line));
    }

    private void emit(String text) {
        if (out.length() + text.length() > SourceFile.MAX_BYTES) {
            throw SourceFile.tooLarge(recipe.root().name());
        }
        out.append(text).append('\n');
    }
}
