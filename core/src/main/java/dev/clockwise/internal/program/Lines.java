package dev.clockwise.internal.program;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Cuts source text into the preprocessor's logical lines. Comments become spaces, so that nothing in them is taken for a
 * directive and no byte in them reaches the compiler, while lines and columns stay where they were.
 */
final class Lines {
    private static final Pattern DIRECTIVE = Pattern.compile("\\s*+(?:#|%:|\\?\\?=)\\s*+(\\w++)(.*)", Pattern.DOTALL);
    private static final Pattern BEFORE_PATH =
            Pattern.compile("\\s*+#(?:\\s*+include\\w*+|.*__has_include\\w*+\\s*+\\()\\s*+", Pattern.DOTALL);
    private static final Pattern COMMENT_END = Pattern.compile("\\*(?:\\\\\n)*+/");
    // Keeps a very long line from being searched again at each of its operators.
    private static final int MAX_PATH_COLUMN = 4096;
    private static final String SPLICE = "\\\n";

    /**
     * A logical line.
     *
     * @param text for the compiler, with as many line breaks as the file had
     * @param number the first line in the file
     * @param next the line after the last
     * @param directive the word after {@code #}, or empty
     */
    record Line(String text, int number, int next, String directive, String operand) {
        String joined() {
            return text.replace(SPLICE, "");
        }

        /** Returns other text that takes as many lines. */
        String replacedBy(String other) {
            return other + "\n".repeat(next - number - 1);
        }

        boolean isBlank() {
            return joined().isBlank();
        }

        boolean isPragmaOnce() {
            return directive.equals("pragma")
                    ? operand.equals("once")
                    : text.strip().equals("_Pragma(\"once\")");
        }

        boolean renumbers() {
            return directive.equals("line") || (!directive.isEmpty() && Character.isDigit(directive.charAt(0)));
        }

        int nesting() {
            return opensBranch() ? 1 : closesBranch() ? -1 : 0;
        }

        boolean opensBranch() {
            return directive.startsWith("if");
        }

        boolean switchesBranch() {
            return directive.startsWith("el");
        }

        boolean closesBranch() {
            return directive.equals("endif");
        }
    }

    private final String name;
    private final String source;
    private final List<Line> lines = new ArrayList<>();
    private final StringBuilder text = new StringBuilder();
    private int position;
    private int first = 1;
    private int current = 1;

    private Lines(String name, String source) {
        this.name = name;
        this.source = source;
    }

    static List<Line> of(String name, String saved) {
        if (saved.indexOf('\0') >= 0) {
            throw new IllegalArgumentException(
                    name + " holds NUL bytes, as UTF-16 and binary files do; save it as UTF-8");
        }
        return new Lines(name, normalized(saved).stripTrailing() + "\n\n").scan();
    }

    static String normalized(String saved) {
        // Joined files have byte-order marks inside too, and DOS ends a file with Ctrl-Z.
        return saved.replace("\uFEFF", "")
                .replace("\u001A", "")
                .replace("\r\n", "\n")
                .replace('\r', '\n');
    }

    static String mark(String file, int line) {
        return "#line " + line + " " + quoted(file);
    }

    /** Returns the text as a C string literal in plain ASCII. */
    static String quoted(String text) {
        StringBuilder literal = new StringBuilder("\"");
        text.codePoints().forEach(c -> appendEscaped(literal, c));
        return literal.append('"').toString();
    }

    /** JOCL passes source in the platform's charset, which may lack the character. Intel's compiler ends a #line at any quote. */
    private static void appendEscaped(StringBuilder literal, int codePoint) {
        if (codePoint >= ' ' && codePoint < 0x7F && codePoint != '"' && codePoint != '\\') {
            literal.append((char) codePoint);
            return;
        }
        for (byte b : Character.toString(codePoint).getBytes(UTF_8)) {
            literal.append(String.format(Locale.ROOT, "\\%03o", b & 0xFF));
        }
    }

    private List<Line> scan() {
        // The second line break is there only to end a line that a last backslash continues.
        while (position < source.length() - 1 || !text.isEmpty()) {
            char c = source.charAt(position);
            if (c == '\n') {
                endLine();
            } else if (c == '"' || c == '\'') {
                literal(c);
            } else if (c == '<' && isBeforePath()) {
                literal('>');
            } else if (c == '/' && source.charAt(position + 1) == '/') {
                lineComment();
            } else if (c == '/' && source.charAt(position + 1) == '*') {
                blockComment();
            } else if (!splice()) {
                // Code pasted from a web page has no-break spaces.
                text.append(c > 0x7F && Character.isSpaceChar(c) ? ' ' : c);
                position++;
            }
        }
        return lines;
    }

    /** Takes a backslash that ends a line, with any blanks that an editor left after it. */
    private boolean splice() {
        if (source.charAt(position) != '\\') {
            return false;
        }
        int end = position + 1;
        while (source.charAt(end) == ' ' || source.charAt(end) == '\t') {
            end++;
        }
        if (source.charAt(end) != '\n') {
            return false;
        }
        text.append(SPLICE);
        position = end + 1;
        current++;
        return true;
    }

    private boolean isBeforePath() {
        return text.length() < MAX_PATH_COLUMN && BEFORE_PATH.matcher(text).matches();
    }

    private void literal(char quote) {
        boolean isPath = isBeforePath();
        text.append(source.charAt(position++));
        boolean escaped = false;
        while (source.charAt(position) != '\n') {
            if (splice()) {
                continue;
            }
            int c = source.codePointAt(position);
            position += Character.charCount(c);
            if (c > 0x7F && !isPath) {
                appendEscaped(text, c);
            } else {
                text.appendCodePoint(c);
            }
            if (c == quote && !escaped) {
                return;
            }
            escaped = c == '\\' && !escaped;
        }
    }

    private void lineComment() {
        while (source.charAt(position) != '\n') {
            if (!splice()) {
                position++;
            }
        }
    }

    private void blockComment() {
        Matcher end = COMMENT_END.matcher(source);
        if (!end.find(position + 2)) {
            throw new IllegalArgumentException(name + ":" + current + ": a comment is opened and never closed");
        }
        for (; position < end.end(); position++) {
            if (source.charAt(position) == '\n') {
                // A comment does not end a directive, so neither may what stands in for it.
                text.append(SPLICE);
                current++;
            } else {
                text.append(' ');
            }
        }
    }

    private void endLine() {
        position++;
        current++;
        String whole = text.toString();
        Matcher directive = DIRECTIVE.matcher(whole.replace(SPLICE, ""));
        if (directive.matches()) {
            lines.add(new Line(
                    whole,
                    first,
                    current,
                    directive.group(1),
                    directive.group(2).strip()));
        } else {
            lines.add(new Line(whole, first, current, "", ""));
        }
        text.setLength(0);
        first = current;
    }
}
