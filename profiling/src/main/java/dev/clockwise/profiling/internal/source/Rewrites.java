package dev.clockwise.profiling.internal.source;

import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.MatchResult;

/** The changes to a program's text that experiments make. */
public final class Rewrites {
    // No buffer lies at that address, so 0 is added; the compiler cannot know, and must keep the atomic.
    private static final String SECOND_ATOMIC = """
            __attribute__((overloadable)) void clockwise_again(volatile global void* p) {
                atomic_add((volatile global int*) p, (size_t) p == 2032);
            }
            __attribute__((overloadable)) void clockwise_again(volatile local void* p) {}
            #define CLOCKWISE_AGAIN(p) ({ __typeof__(&*(p)) clockwise_p = (p); clockwise_again(clockwise_p); clockwise_p; })
            """;

    private Rewrites() {}

    /** Returns the text with floats for all doubles. */
    public static String withFloats(String text) {
        return Tokens.TOKEN.matcher(joined(text)).replaceAll(token -> {
            String word = token.group();
            if (Words.DOUBLE_TYPE.matcher(word).matches()) {
                return word.replace("double", "float");
            }
            return Words.DOUBLE_CONSTANT.matcher(word).matches() ? word + (word.startsWith("M_") ? "_F" : "f") : "$0";
        });
    }

    /** Returns the text with an atomic that changes nothing before each one on global memory, at the same address. */
    public static String withAtomicsDoubled(String text) {
        StringBuilder result = new StringBuilder(joined(text));
        List<MatchResult> found =
                Tokens.TOKEN.matcher(result.toString()).results().toList();
        Tokens tokens = new Tokens(found.stream().map(MatchResult::group).toList());
        // From the end, so that earlier places stay where they are.
        Set<String> macros = new TreeSet<>();
        int next = tokens.size();
        for (int call : tokens.places(Words.ATOMIC).boxed().toList().reversed()) {
            int end = call + 2 + tokens.expressionFrom(call + 2).size();
            if (!tokens.is(call + 1, "(")) {
                // A macro stands for the name, and its arguments are elsewhere.
                result.insert(found.get(call).start(), "clockwise_");
                macros.add(doubling(tokens.at(call)));
            } else if (end < next) {
                result.insert(found.get(end).start(), ')')
                        .insert(found.get(call + 1).end(), "CLOCKWISE_AGAIN(");
            }
            next = call;
        }
        return SECOND_ATOMIC + String.join("", macros) + result;
    }

    private static String doubling(String atomic) {
        String operands =
                atomic.endsWith("inc") || atomic.endsWith("dec") ? "" : atomic.endsWith("cmpxchg") ? ", a, b" : ", a";
        return "#define clockwise_%1$s(p%2$s) %1$s(CLOCKWISE_AGAIN(p)%2$s)\n".formatted(atomic, operands);
    }

    private static String joined(String text) {
        return text.replace("\\\n", "");
    }
}
