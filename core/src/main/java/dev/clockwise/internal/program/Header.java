package dev.clockwise.internal.program;

import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A file's lines, and the macro that keeps it from being compiled twice.
 *
 * @param guard null if the file has neither an include guard nor {@code #pragma once}
 */
record Header(List<Lines.Line> lines, @Nullable String guard, boolean pragmaOnce) {
    private static final Pattern NOT_DEFINED = Pattern.compile("!\\s*defined\\s*\\(?\\s*(\\w+)\\s*\\)?");
    private static final Pattern WORD = Pattern.compile("\\w*");

    /** Reads a file; {@code serial} names the guard that stands in for {@code #pragma once}. */
    static Header of(String name, String text, int serial) {
        List<Lines.Line> lines = Lines.of(name, text);
        if (lines.stream().anyMatch(Header::isPragmaOnce)) {
            return new Header(lines, "CLOCKWISE_ONCE_" + serial, true);
        }
        return new Header(
                lines, guard(lines.stream().filter(l -> !Lines.isBlank(l)).toList()), false);
    }

    static boolean isPragmaOnce(Lines.Line line) {
        return line.directive().equals("pragma") && line.operand().equals("once");
    }

    static boolean opensBranch(Lines.Line line) {
        return line.directive().startsWith("if");
    }

    static boolean switchesBranch(Lines.Line line) {
        return line.directive().startsWith("el");
    }

    static boolean closesBranch(Lines.Line line) {
        return line.directive().equals("endif");
    }

    /** Returns the macro that a {@code #define} or {@code #undef} names. */
    static String macro(Lines.Line line) {
        Matcher word = WORD.matcher(line.operand());
        return word.lookingAt() ? word.group() : "";
    }

    private static @Nullable String guard(List<Lines.Line> code) {
        if (code.size() < 3 || !code.get(1).directive().equals("define")) {
            return null;
        }
        Lines.Line test = code.get(0);
        Matcher notDefined = NOT_DEFINED.matcher(test.operand());
        String tested = test.directive().equals("ifndef")
                ? test.operand()
                : test.directive().equals("if") && notDefined.matches() ? notDefined.group(1) : "";
        if (!tested.equals(macro(code.get(1)))) {
            return null;
        }
        int depth = 0;
        for (int i = 0; i < code.size(); i++) {
            Lines.Line line = code.get(i);
            depth += opensBranch(line) ? 1 : closesBranch(line) ? -1 : 0;
            if (depth == 0 || (depth == 1 && switchesBranch(line))) {
                return depth == 0 && i == code.size() - 1 ? tested : null;
            }
        }
        return null;
    }
}
