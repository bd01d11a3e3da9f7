package dev.clockwise.profiling.internal.source;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/** Expands macros. One that has several definitions under conditions expands to all of them, one after another. */
final class Macros {
    private static final int MAX_TOKENS = 500_000;
    private static final int MAX_NESTING = 100;
    private static final String REST = "__VA_ARGS__";
    /** If the condition around such a macro fails, the built-in that it seems to replace is still there. */
    private static final Pattern BUILT_IN =
            Pattern.compile(String.join("|", Words.GROUP.pattern(), Words.RANGE.pattern(), Words.ATOMIC.pattern()));

    private record Definition(boolean takesArguments, List<String> parameters, Tokens body) {}

    /** A token with the macros that it came out of, which C does not expand again. */
    private record Token(String text, Set<String> origins) {}

    private final Map<String, Set<Definition>> definitions = new HashMap<>();
    private final Set<String> certain = new HashSet<>();
    private int produced;

    void define(String line, boolean isCertain) throws UnreadableSourceException {
        Tokens tokens = Tokens.of(line);
        String name = tokens.at(0);
        if (!isCertain && tokens.is(0, BUILT_IN)) {
            throw new UnreadableSourceException("a macro may or may not replace " + name);
        }
        boolean takesArguments = line.startsWith(name + "(");
        List<String> parameters = takesArguments
                ? tokens.inside(1).split(",").stream()
                        .map(parameter -> parameter.is(0, "...") ? REST : parameter.at(0))
                        .toList()
                : List.of();
        if (isCertain) {
            definitions.remove(name);
            certain.add(name);
        }
        Tokens body = tokens.slice(takesArguments ? tokens.skip(1) : 1, tokens.size());
        definitions
                .computeIfAbsent(name, _ -> new LinkedHashSet<>())
                .add(new Definition(takesArguments, parameters, body));
    }

    void undefine(String name, boolean isCertain) {
        certain.remove(name);
        if (isCertain) {
            definitions.remove(name);
        }
    }

    boolean isCertainlyDefined(String name) {
        return certain.contains(name);
    }

    List<String> expand(List<String> words) throws UnreadableSourceException {
        return expand(words.stream().map(word -> new Token(word, Set.of())).toList(), 0).stream()
                .map(Token::text)
                .toList();
    }

    private List<Token> expand(List<Token> tokens, int nesting) throws UnreadableSourceException {
        Deque<Token> input = new ArrayDeque<>(tokens);
        List<Token> output = new ArrayList<>();
        while (!input.isEmpty()) {
            Token token = input.pop();
            Set<Definition> all = definitions.get(token.text);
            if (all == null || token.origins.contains(token.text)) {
                output.add(token);
            } else if (takeArguments(token.text, all)
                    && (input.isEmpty() || !input.getFirst().text.equals("("))) {
                requireOneMeaning(token);
                output.add(token);
            } else {
                List<List<Token>> arguments = takeArguments(token.text, all) ? arguments(token, input) : List.of();
                List<Token> replacement = new ArrayList<>();
                for (Definition definition : all) {
                    replacement.addAll(substitute(definition, arguments, nesting));
                }
                produced += replacement.size() + 1;
                for (Token part : replacement.reversed()) {
                    Set<String> origins = new HashSet<>(token.origins);
                    origins.addAll(part.origins);
                    origins.add(token.text);
                    input.push(new Token(part.text, origins));
                }
            }
            if (produced > MAX_TOKENS || nesting > MAX_NESTING) {
                throw new UnreadableSourceException("its macros expand to too much");
            }
        }
        return output;
    }

    private static boolean takeArguments(String name, Set<Definition> all) throws UnreadableSourceException {
        long taking = all.stream().filter(Definition::takesArguments).count();
        if (taking > 0 && taking < all.size()) {
            throw new UnreadableSourceException("the macro " + name + " may or may not take arguments");
        }
        return taking > 0;
    }

    private static List<List<Token>> arguments(Token macro, Deque<Token> input) throws UnreadableSourceException {
        List<List<Token>> arguments = new ArrayList<>();
        int depth = 0;
        do {
            Token token = input.poll();
            if (token == null) {
                throw new UnreadableSourceException("the arguments of the macro " + macro.text + " do not end");
            }
            boolean opens = token.text.equals("(");
            depth += opens ? 1 : token.text.equals(")") ? -1 : 0;
            if (depth == 1 && (opens || token.text.equals(","))) {
                arguments.add(new ArrayList<>());
            } else if (depth > 0) {
                arguments.getLast().add(token);
            }
        } while (depth > 0);
        return arguments;
    }

    private List<Token> substitute(Definition definition, List<List<Token>> arguments, int nesting)
            throws UnreadableSourceException {
        Tokens body = definition.body;
        List<Token> result = new ArrayList<>();
        boolean hasLeftSide = false;
        for (int place = 0; place < body.size(); place++) {
            if (body.is(place, "##")) {
                continue;
            }
            boolean joinsLeft = body.is(place - 1, "##");
            int parameter = definition.parameters.indexOf(body.at(place));
            List<Token> part = parameter < 0
                    ? List.of(new Token(body.at(place), Set.of()))
                    : argument(arguments, parameter, definition.parameters.size());
            if (parameter >= 0 && !joinsLeft && !body.is(place + 1, "##")) {
                part = expand(part, nesting + 1);
            }
            if (joinsLeft && hasLeftSide && !part.isEmpty()) {
                result.addAll(paste(result.removeLast(), part.getFirst()));
                result.addAll(part.subList(1, part.size()));
            } else {
                result.addAll(part);
                hasLeftSide = !part.isEmpty() || (joinsLeft && hasLeftSide);
            }
        }
        return result;
    }

    /** The last parameter takes all that are left, which also keeps those that the branches of an #if add. */
    private static List<Token> argument(List<List<Token>> arguments, int parameter, int parameters) {
        List<Token> tokens = new ArrayList<>();
        for (int i = parameter; i < arguments.size() && (i == parameter || parameter == parameters - 1); i++) {
            if (i > parameter) {
                tokens.add(new Token(",", Set.of()));
            }
            tokens.addAll(arguments.get(i));
        }
        return tokens;
    }

    private List<Token> paste(Token left, Token right) throws UnreadableSourceException {
        requireOneMeaning(left);
        requireOneMeaning(right);
        return Tokens.of(left.text + right.text).words().stream()
                .map(word -> new Token(word, Set.of()))
                .toList();
    }

    /** Definitions side by side are no longer each beside what follows the macro. */
    private void requireOneMeaning(Token token) throws UnreadableSourceException {
        for (String origin : token.origins) {
            if (definitions.getOrDefault(origin, Set.of()).size() > 1) {
                throw new UnreadableSourceException("the macro " + origin + " has several definitions");
            }
        }
    }
}
