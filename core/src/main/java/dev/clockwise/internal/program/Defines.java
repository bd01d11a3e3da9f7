package dev.clockwise.internal.program;

import java.util.List;
import java.util.regex.Pattern;

/** Writes Java values as OpenCL C text that means exactly the same, in any locale. */
public final class Defines {
    private static final Pattern NAME = Pattern.compile("[A-Za-z_]\\w*(\\([\\w\\s,.]*\\))?");
    private static final Pattern DECIMAL_COMMA = Pattern.compile("[-+]?\\d+,\\d+([eE][-+]?\\d+)?[fF]?");

    private Defines() {}

    public static String name(String name) {
        if (!NAME.matcher(name).matches() || name.lines().count() > 1) {
            throw new IllegalArgumentException("\"" + name + "\" is no macro name; use letters, digits and _");
        }
        return name;
    }

    public static String of(int value) {
        // C has no negative literals, and the smallest number has no positive twin.
        return value == Integer.MIN_VALUE ? "(-2147483647-1)" : signed(Integer.toString(value));
    }

    public static String of(long value) {
        return value == Long.MIN_VALUE ? "(-9223372036854775807L-1)" : signed(value + "L");
    }

    public static String of(float value) {
        return Float.isFinite(value) ? signed(Float.toHexString(value) + "f") : notFinite(value, "");
    }

    public static String of(double value) {
        return Double.isFinite(value) ? signed(Double.toHexString(value)) : notFinite(value, "(double)");
    }

    /** Checks that the text stays within its own {@code #define} line. */
    public static String text(String name, String value) {
        refuseDecimalComma(name, value);
        List<Lines.Line> lines = Lines.of("the define " + name, value);
        if (value.indexOf('\n') >= 0 || value.indexOf('\r') >= 0 || lines.get(0).next() != 2) {
            throw new IllegalArgumentException("The define " + name + " must be one line and not end in a backslash");
        }
        return lines.get(0).text();
    }

    static void refuseDecimalComma(String name, String value) {
        if (DECIMAL_COMMA.matcher(value.strip()).matches()) {
            throw new IllegalArgumentException("The define " + name + " is " + value + ", which C reads as two numbers."
                    + " Pass the number itself to define(), or for a list put a space after the comma.");
        }
    }

    private static String notFinite(double value, String cast) {
        return "(" + cast + (Double.isNaN(value) ? "NAN" : value > 0 ? "INFINITY" : "-INFINITY") + ")";
    }

    private static String signed(String literal) {
        return literal.startsWith("-") ? "(" + literal + ")" : literal;
    }
}
