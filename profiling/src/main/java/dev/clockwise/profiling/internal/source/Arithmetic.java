package dev.clockwise.profiling.internal.source;

import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** Works out a whole-number expression, or gives nothing if it has anything but sums, products, shifts and known names. */
final class Arithmetic {
    /** From the operators that bind least. */
    private static final List<List<String>> OPERATORS =
            List.of(List.of("&"), List.of("<<", ">>"), List.of("+", "-"), List.of("*", "/", "%"));

    private static final Pattern INTEGER = Pattern.compile("(?:0|[1-9]\\d{0,17}|0[xX]\\p{XDigit}{1,15})[uUlL]*");
    private static final Pattern CAST = Pattern.compile("u?(?:short|int|long)|size_t|unsigned");
    private static final int MAX_TOKENS = 200;

    /** The values of variables, which have no arguments, and of calls. */
    interface Names {
        Optional<Long> value(String name, List<Tokens> arguments);
    }

    private Arithmetic() {}

    static Optional<Long> value(Tokens tokens, Names names) {
        if (tokens.size() > MAX_TOKENS) {
            return Optional.empty();
        }
        for (List<String> operators : OPERATORS) {
            int last = -1;
            for (int place = 0; place < tokens.size(); place = tokens.skip(place)) {
                boolean followsValue = tokens.is(place - 1, ")", "]")
                        || tokens.is(place - 1, Tokens.NAME)
                        || tokens.is(place - 1, INTEGER);
                last = followsValue && operators.contains(tokens.at(place)) ? place : last;
            }
            if (last > 0) {
                int cut = last;
                return value(tokens.slice(0, cut), names)
                        .flatMap(left -> value(tokens.slice(cut + 1, tokens.size()), names)
                                .flatMap(right -> apply(left, tokens.at(cut), right)));
            }
        }
        return operand(tokens, names);
    }

    private static Optional<Long> operand(Tokens tokens, Names names) {
        if (tokens.is(0, "-")) {
            return value(tokens.slice(1, tokens.size()), names).map(value -> -value);
        }
        if (tokens.is(0, "(") && tokens.is(1, CAST)) {
            return value(tokens.slice(tokens.skip(0), tokens.size()), names);
        }
        if (tokens.is(0, "(") && tokens.skip(0) == tokens.size()) {
            return value(tokens.inside(0), names);
        }
        if (tokens.size() == 1) {
            return tokens.is(0, INTEGER)
                    ? Optional.of(Long.decode(tokens.at(0).replaceAll("[uUlL]", "")))
                    : names.value(tokens.at(0), List.of());
        }
        return tokens.is(1, "(") && tokens.skip(1) == tokens.size()
                ? names.value(tokens.at(0), tokens.inside(1).split(","))
                : Optional.empty();
    }

    private static Optional<Long> apply(long left, String operator, long right) {
        return switch (operator) {
            case "&" -> Optional.of(left & right);
            case "<<" -> Optional.of(left << right);
            case ">>" -> Optional.of(left >> right);
            case "+" -> Optional.of(left + right);
            case "-" -> Optional.of(left - right);
            case "*" -> Optional.of(left * right);
            default -> right == 0 ? Optional.empty() : Optional.of(operator.equals("/") ? left / right : left % right);
        };
    }
}
