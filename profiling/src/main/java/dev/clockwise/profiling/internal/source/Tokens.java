package dev.clockwise.profiling.internal.source;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** A stretch of OpenCL C without comments, with the ways to find its brackets, expressions and statements. */
record Tokens(List<String> words) {
    static final Pattern TOKEN = Pattern.compile(
            "\"(?:[^\"\\\\\\n]++|\\\\.)*+\"|'(?:[^'\\\\\\n]++|\\\\.)*+'"
                    + "|\\.?\\d(?:[eEpP][-+]|[\\w.])*+|[\\w$]++|\\.\\.\\.|<<=|>>=|##|->|\\+\\+|--|<<|>>|&&|\\|\\||[-+*/%&|^<>=!]=|\\S");
    static final Pattern NAME = Pattern.compile("[A-Za-z_$][\\w$]*");
    static final Pattern ASSIGNMENT = Pattern.compile("(?:[-+*/%&|^]|<<|>>)?=|\\+\\+|--");

    static Tokens of(String text) {
        return new Tokens(TOKEN.matcher(text).results().map(MatchResult::group).toList());
    }

    /** Returns 1 for a bracket that opens, -1 for one that closes, and otherwise 0. */
    static int nesting(String word) {
        return switch (word) {
            case "(", "[", "{" -> 1;
            case ")", "]", "}" -> -1;
            default -> 0;
        };
    }

    int size() {
        return words.size();
    }

    /** Returns the token at a place, or an empty text beyond either end. */
    String at(int place) {
        return place >= 0 && place < size() ? words.get(place) : "";
    }

    boolean is(int place, String... any) {
        return List.of(any).contains(at(place));
    }

    boolean is(int place, Pattern pattern) {
        return pattern.matcher(at(place)).matches();
    }

    IntStream places() {
        return IntStream.range(0, size());
    }

    IntStream places(Pattern pattern) {
        return places().filter(place -> is(place, pattern));
    }

    /** Returns where a name stands for itself, and not for a field. */
    IntStream uses(String name) {
        return places().filter(place -> is(place, name) && !isField(place));
    }

    boolean isField(int place) {
        return is(place - 1, ".", "->");
    }

    Optional<String> find(Pattern pattern) {
        return places(pattern).mapToObj(this::at).findFirst();
    }

    boolean has(Pattern pattern) {
        return find(pattern).isPresent();
    }

    Tokens slice(int from, int to) {
        int end = Math.clamp(to, 0, size());
        return new Tokens(words.subList(Math.clamp(from, 0, end), end));
    }

    /** Returns the place of the bracket that pairs with the one at a place, or one beyond the end if there is none. */
    int partner(int bracket) {
        int step = nesting(at(bracket));
        int place = bracket;
        for (int depth = step; depth != 0 && place >= 0 && place < size(); depth += nesting(at(place))) {
            place += step;
        }
        return place;
    }

    Tokens inside(int opening) {
        return slice(opening + 1, partner(opening));
    }

    /** Returns the place after a token, or after all that it opens. */
    int skip(int place) {
        return (nesting(at(place)) > 0 ? partner(place) : place) + 1;
    }

    /** Cuts at a separator outside all brackets. */
    List<Tokens> split(String separator) {
        List<Tokens> parts = new ArrayList<>();
        int start = 0;
        for (int place = 0; place < size(); place = skip(place)) {
            if (is(place, separator)) {
                parts.add(slice(start, place));
                start = place + 1;
            }
        }
        parts.add(slice(start, size()));
        return parts;
    }

    /** Returns the tokens outside all brackets, with the opening ones. */
    Tokens outermost() {
        return new Tokens(IntStream.iterate(0, place -> place < size(), this::skip)
                .mapToObj(this::at)
                .toList());
    }

    /** Returns the tokens from a place to the next comma, semicolon or unpaired bracket. */
    Tokens expressionFrom(int start) {
        int end = start;
        while (end < size() && !is(end, ",", ";") && nesting(at(end)) >= 0) {
            end = skip(end);
        }
        return slice(start, end);
    }

    /** Returns what the type at a place declares, each with its initial value. */
    List<Tokens> declaratorsAfter(int type) {
        List<Tokens> declarators = new ArrayList<>();
        if (is(type + 1, NAME) || is(type + 1, "*")) {
            int place = type;
            do {
                declarators.add(expressionFrom(place + 1));
                place += declarators.getLast().size() + 1;
            } while (is(place, ","));
        }
        return declarators;
    }

    /** Returns the place after the statement that starts at a place. */
    int endOfStatement(int start) {
        int place = start;
        boolean mayHaveElse = false;
        while (place < size()) {
            if (is(place, "if", "for", "while", "switch")) {
                mayHaveElse |= is(place, "if");
                place = skip(place + 1);
            } else if (is(place, "do")) {
                place = endOfStatement(place + 1);
            } else {
                while (!is(place, "{", ";", "")) {
                    place = skip(place);
                }
                place = skip(place);
                if (!mayHaveElse || !is(place, "else")) {
                    break;
                }
                place++;
            }
        }
        return place;
    }

    /** Returns the places of the loops' keywords around a place, the outermost first. */
    IntStream loopsAround(int place) {
        return IntStream.range(0, place).filter(loop -> is(loop, "for", "while", "do") && endOfStatement(loop) > place);
    }

    boolean isInLoop(int place) {
        return loopsAround(place).findAny().isPresent();
    }

    /** Returns the condition of the {@code for} or {@code while} at a place. */
    Tokens loopCondition(int loop) {
        List<Tokens> clauses = inside(loop + 1).split(";");
        return clauses.get(Math.min(1, clauses.size() - 1));
    }

    @Override
    public String toString() {
        return String.join(" ", words).replaceAll("(?<=[(\\[.]) | (?=[)\\],.\\[])|(?<=\\w) (?=\\()", "");
    }
}
