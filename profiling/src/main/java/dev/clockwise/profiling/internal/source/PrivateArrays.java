package dev.clockwise.profiling.internal.source;

import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Adds up the private arrays that a kernel and its functions declare, also those in structs. Padding is not counted. */
final class PrivateArrays {
    private static final Pattern NOT_PRIVATE = Pattern.compile("(?:__)?(?:local|constant|global)|static|typedef");

    /** The size of a type, and whether it holds an array. */
    private record Size(long bytes, boolean hasArray) {}

    private final Map<String, Size> types = new HashMap<>();
    private final Map<String, Long> constants = new HashMap<>();
    private final long bytes;
    private boolean hasUnknownLength;

    PrivateArrays(Reach reach) {
        Tokens all = reach.tokens();
        all.places(Tokens.NAME)
                .filter(name -> all.is(name + 1, "="))
                .forEach(name -> value(all.expressionFrom(name + 2))
                        .ifPresent(value -> constants.putIfAbsent(all.at(name), value)));
        reach.declarations().forEach(this::learnType);
        bytes = reach.routines().stream()
                .mapToLong(routine -> declaredIn(routine.body(), true).bytes)
                .sum();
    }

    long bytes() {
        return bytes;
    }

    boolean hasUnknownLength() {
        return hasUnknownLength;
    }

    private void learnType(Tokens declaration) {
        int brace = declaration.words().indexOf("{");
        if (declaration.is(0, "typedef", "struct", "union")) {
            Size size =
                    declaredIn(brace < 0 ? declaration.slice(1, declaration.size()) : declaration.inside(brace), false);
            Reach.namesIn(declaration).forEach(name -> types.putIfAbsent(name, size));
        }
    }

    private Size declaredIn(Tokens code, boolean onlyArrays) {
        long sum = 0;
        boolean hasArray = false;
        for (int place = 0; place < code.size(); place++) {
            Optional<Size> type = sizeOf(code.at(place));
            if (type.isEmpty()
                    || code.is(place - 1, NOT_PRIVATE)
                    || (code.is(place - 2, NOT_PRIVATE) && code.is(place - 1, Tokens.NAME))) {
                continue;
            }
            for (Tokens declarator : code.declaratorsAfter(place)) {
                boolean isArray = declarator.is(1, "[") || type.get().hasArray;
                if (declarator.is(0, Tokens.NAME) && (isArray || !onlyArrays)) {
                    sum += type.get().bytes * elements(declarator);
                    hasArray |= isArray;
                }
            }
        }
        return new Size(sum, hasArray);
    }

    private long elements(Tokens declarator) {
        long elements = 1;
        for (int bracket = 1; declarator.is(bracket, "["); bracket = declarator.skip(bracket)) {
            Optional<Long> length = value(declarator.inside(bracket));
            hasUnknownLength |= length.isEmpty();
            elements *= length.orElse(0L);
        }
        return elements;
    }

    private Optional<Long> value(Tokens expression) {
        return Arithmetic.value(expression, (name, _) -> Optional.ofNullable(constants.get(name)));
    }

    private Optional<Size> sizeOf(String type) {
        Matcher number = Words.NUMBER_TYPE.matcher(type);
        if (!number.matches()) {
            return Optional.ofNullable(types.get(type));
        }
        long lane = switch (number.group(1)) {
            case "char" -> 1;
            case "short", "half" -> 2;
            case "int", "float" -> 4;
            default -> 8;
        };
        return Optional.of(new Size(lane * (number.group(2) == null ? 1 : Integer.parseInt(number.group(2))), false));
    }
}
