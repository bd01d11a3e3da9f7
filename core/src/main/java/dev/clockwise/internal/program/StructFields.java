package dev.clockwise.internal.program;

import dev.clockwise.internal.data.VectorLayout;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Proposes the names to ask the compiler about, since C cannot list a struct's fields. It takes every branch and every macro, and
 * errs towards too many: a wrong name costs a compile, and decides nothing.
 */
final class StructFields {
    private static final int MAX_FIELDS = 1024;
    private static final Pattern NOISE = Pattern.compile(
            "\\\\\n|'[\"{}]'|\"[^\"\n]*+\"|__attribute__\\s*+\\(\\((?:[^()]++|\\((?:[^()]++|\\([^()]*+\\))*+\\))*+\\)\\)");
    private static final Pattern BODY =
            Pattern.compile("\\b(struct|union|enum)\\b((?:[\\w\\s#]++|\\(\\w++\\)){0,8}+)\\{([^{}]*+)}");
    private static final Pattern DIRECTIVE =
            Pattern.compile("(?m)^[ \\t]*+#[ \\t]*+(\\w*+)[ \\t]*+(\\w*+)(\\([^)\n]*+\\))?(.*)");
    private static final Pattern TYPEDEF = Pattern.compile("\\btypedef\\b([^;{}]*+);");
    private static final Pattern KERNEL =
            Pattern.compile(DIRECTIVE + "|\\b(?:__)?kernel\\b[\\w\\s]*+\\((?<parameters>[^()]*+)\\)");
    private static final Pattern WORD = Pattern.compile("(?:struct )?(?<![\\w$])[A-Za-z_$][\\w$]*+");

    /** What may be a field, with the fields that its type may have. */
    record Proposal(String name, int dimensions, List<Proposal> fields) {}

    private record Declarator(String name, int dimensions, List<String> typeWords, boolean isPointer) {}

    // Each struct's body has been replaced by a word that starts with $.
    private final String text;
    private final Map<String, String> bodies = new HashMap<>();
    private final Map<String, String> macros = new HashMap<>();
    private final Map<String, List<String>> aliases = new HashMap<>();
    private int fieldsLeft;

    StructFields(String source) {
        String rest = source.contains("typedef") || source.contains("struct")
                ? NOISE.matcher(source).replaceAll(" ")
                : "";
        while (BODY.matcher(rest).find()) {
            rest = BODY.matcher(rest).replaceAll(this::name);
        }
        text = rest;
        DIRECTIVE
                .matcher(text)
                .results()
                .filter(line -> line.group(1).equals("define"))
                .forEach(define -> {
                    List<String> parameters = define.group(3) == null ? List.of() : words(define.group(3));
                    String value = WORD.matcher(define.group(4))
                            .replaceAll(word -> parameters.contains(word.group()) ? "" : "$0");
                    macros.merge(define.group(2), ";" + value, String::concat);
                    alias(define.group(2), words(value));
                });
        TYPEDEF.matcher(DIRECTIVE.matcher(text).replaceAll(""))
                .results()
                .forEach(typedef -> declarators(typedef.group(1)).forEach(type -> alias(type.name, type.typeWords)));
    }

    private String name(MatchResult definition) {
        String name = "$" + bodies.size();
        bodies.put(name, definition.group(1).equals("struct") ? definition.group(3) : "");
        words(definition.group(2)).forEach(tag -> alias(definition.group(1) + " " + tag, List.of(name)));
        return Matcher.quoteReplacement(" " + name + " ");
    }

    private void alias(String name, List<String> words) {
        aliases.computeIfAbsent(name, _ -> new ArrayList<>()).addAll(words);
    }

    /** Returns the typedefs and structs in the signatures of kernels that no condition encloses. */
    List<String> parameterTypes() {
        List<String> types = new ArrayList<>();
        int depth = 0;
        for (Matcher next = KERNEL.matcher(text); next.find(); ) {
            if (next.group(1) != null) {
                depth += next.group(1).startsWith("if") ? 1 : next.group(1).equals("endif") ? -1 : 0;
            } else if (depth == 0) {
                types.addAll(words(next.group("parameters")));
            }
        }
        types.removeIf(word -> !aliases.containsKey(word) || macros.containsKey(word));
        return types;
    }

    List<Proposal> of(String type) {
        fieldsLeft = MAX_FIELDS;
        List<String> words = words(type);
        // A type that is declared nowhere was made by a macro.
        return fields(words.stream().anyMatch(aliases::containsKey) ? words : List.copyOf(macros.keySet()), Set.of());
    }

    private List<Proposal> fields(List<String> typeWords, Set<String> enclosing) {
        Set<Proposal> fields = new LinkedHashSet<>();
        for (String struct : reachedFrom(typeWords)) {
            if (!bodies.containsKey(struct) || enclosing.contains(struct)) {
                continue;
            }
            Set<String> path = new LinkedHashSet<>(enclosing);
            path.add(struct);
            StringBuilder body =
                    new StringBuilder(DIRECTIVE.matcher(bodies.get(struct)).replaceAll(""));
            List<String> used = words(withoutSizes(body.toString()));
            used.removeIf(word -> !macros.containsKey(word));
            reachedFrom(used).forEach(word -> body.append(macros.getOrDefault(word, "")));
            for (Declarator field : declarators(body.toString())) {
                if (bodies.containsKey(field.name)) {
                    fields.addAll(fields(List.of(field.name), path));
                } else if (!aliases.containsKey(field.name) && fieldsLeft-- > 0) {
                    fields.add(new Proposal(
                            field.name, field.dimensions, field.isPointer ? List.of() : fields(field.typeWords, path)));
                }
            }
        }
        return List.copyOf(fields);
    }

    private List<String> reachedFrom(List<String> words) {
        List<String> reached = new ArrayList<>(words);
        Set<String> seen = new LinkedHashSet<>(words);
        for (int i = 0; i < reached.size(); i++) {
            aliases.getOrDefault(reached.get(i), List.of()).stream()
                    .filter(seen::add)
                    .forEach(reached::add);
        }
        return reached;
    }

    /** Takes the last word before each comma, semicolon or closing parenthesis for a name, and the others for its type. */
    private List<Declarator> declarators(String declarations) {
        List<Declarator> declarators = new ArrayList<>();
        for (String statement : withoutSizes(declarations).split(";", -1)) {
            List<String> typeWords = new ArrayList<>();
            for (String piece : statement.split("[,)]", -1)) {
                List<String> names = words(piece);
                typeWords.addAll(names);
                names.removeIf(word -> macros.containsKey(word) || VectorLayout.named(word) != null);
                if (!names.isEmpty()) {
                    int dimensions = piece.length() - piece.replace("[", "").length();
                    declarators.add(
                            new Declarator(names.getLast(), dimensions, List.copyOf(typeWords), piece.contains("*")));
                }
            }
        }
        return declarators;
    }

    private static String withoutSizes(String declarations) {
        return declarations.replaceAll("\\[[^]]*+]", "[]");
    }

    private static List<String> words(String text) {
        return new ArrayList<>(WORD.matcher(text.replaceAll("\\s++", " "))
                .results()
                .map(MatchResult::group)
                .toList());
    }
}
