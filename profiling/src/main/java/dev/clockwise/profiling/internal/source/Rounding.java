package dev.clockwise.profiling.internal.source;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Finds where other rounding could send a kernel out of bounds or into an endless loop. It marks every name that a floating-point
 * value can flow into or decide about, whatever the order of the statements, and then looks for marks in addresses, guards and loops.
 */
final class Rounding {
    private static final Pattern LOAD = Pattern.compile("vloada?(?:_half)?\\d*|read_image\\w+|prefetch|async_\\w+");
    private static final Pattern STORE = Pattern.compile("vstorea?(?:_half)?\\d*(?:_rt.)?");
    private static final Pattern BOUND = Pattern.compile("[<>]=?|!=");

    private final Reach reach;
    private final Set<String> floatingTypes = new HashSet<>();
    private final Set<String> markedEverywhere = new HashSet<>();
    private final IdentityHashMap<Routine, Scope> scopes = new IdentityHashMap<>();
    private boolean grew;

    private Rounding(Reach reach) {
        this.reach = reach;
    }

    /** Returns the first thing that rounding may decide, such as "the index [k]". */
    static Optional<String> decides(Reach reach) {
        Rounding rounding = new Rounding(reach);
        do {
            rounding.grew = false;
            reach.declarations().forEach(rounding::markDeclared);
            reach.routines().forEach(routine -> rounding.scope(routine).spread());
        } while (rounding.grew);
        return reach.routines().stream()
                .map(rounding::scope)
                .flatMap(scope -> scope.body.places().mapToObj(scope::danger))
                .flatMap(Optional::stream)
                .findFirst();
    }

    private Scope scope(Routine routine) {
        return scopes.computeIfAbsent(routine, Scope::new);
    }

    private void markDeclared(Tokens declaration) {
        if (declaration.has(Words.FLOATING) || declaration.words().stream().anyMatch(floatingTypes::contains)) {
            Reach.namesIn(declaration).forEach(name -> grew |= markedEverywhere.add(name));
            if (declaration.is(0, "typedef", "struct", "union")) {
                Reach.namesIn(declaration).forEach(floatingTypes::add);
            }
        }
    }

    private final class Scope {
        private final Routine routine;
        private final Tokens body;
        private final Guards guards;
        private final Set<String> marked = new HashSet<>();
        private final Set<String> pointers = new HashSet<>();

        Scope(Routine routine) {
            this.routine = routine;
            this.body = routine.body();
            this.guards =
                    new Guards(routine, routine.name().equals(reach.kernel().name()));
            routine.parameters().stream()
                    .filter(parameter ->
                            parameter.words().contains("*") || parameter.words().contains("["))
                    .forEach(parameter -> pointers.add(Routine.nameIn(parameter)));
            body.places(Tokens.NAME)
                    .filter(place -> body.is(place + 1, "[") || (body.is(place - 1, "*") && body.is(place + 1, "=")))
                    .forEach(place -> pointers.add(body.at(place)));
        }

        private boolean isMarked(Tokens tokens) {
            return tokens.places()
                    .anyMatch(place -> !tokens.isField(place)
                            && (tokens.is(place, Words.FLOATING)
                                    || marked.contains(tokens.at(place))
                                    || markedEverywhere.contains(tokens.at(place))));
        }

        private void mark(String name) {
            grew |= marked.add(name);
        }

        void spread() {
            routine.parameters().stream().filter(this::isMarked).forEach(parameter -> mark(Routine.nameIn(parameter)));
            if (isMarked(routine.result()) || (body.words().contains("return") && isMarked(body))) {
                grew |= markedEverywhere.add(routine.name());
            }
            for (int place = 0; place < body.size(); place++) {
                if (body.is(place, Words.FLOATING_TYPE) || floatingTypes.contains(body.at(place))) {
                    body.declaratorsAfter(place).forEach(declarator -> mark(Routine.nameIn(declarator)));
                } else if (body.is(place, "typedef", "struct", "union") && !body.is(place + 2, "*")) {
                    markDeclared(body.slice(place, body.skip(body.endOfStatement(place))));
                } else if (body.is(place, Tokens.ASSIGNMENT) && isMarked(body.expressionFrom(place + 1))) {
                    markTarget(place);
                } else if (body.is(place, "if", "switch") && isMarked(body.inside(place + 1))) {
                    markAssigned(place);
                } else if (body.is(place, "?", "&&", "||") && isMarked(statementAround(place))) {
                    markAssigned(
                            place + 1,
                            place + 1 + body.expressionFrom(place + 1).size());
                } else if (body.is(place, Tokens.NAME)
                        && body.is(place + 1, "(")
                        && !body.is(place, "if", "for", "while")) {
                    markCall(place);
                }
            }
        }

        private void markAssigned(int branch) {
            markAssigned(branch, body.endOfStatement(branch));
        }

        private void markAssigned(int from, int to) {
            IntStream.range(from, to)
                    .filter(place -> body.is(place, Tokens.ASSIGNMENT))
                    .forEach(this::markTarget);
        }

        private void markTarget(int operator) {
            int place = operator - 1;
            while (body.is(place, "]") || body.isField(place)) {
                place = body.is(place, "]") ? body.partner(place) - 1 : place - 2;
            }
            if (body.is(operator, "++", "--") && body.is(operator + 1, Tokens.NAME)) {
                mark(body.at(operator + 1));
            } else if (body.is(place, ")")) {
                Tokens target = body.inside(body.partner(place));
                target.places(Tokens.NAME)
                        .mapToObj(target::at)
                        .filter(pointers::contains)
                        .forEach(this::mark);
            } else if (body.is(place, Tokens.NAME)) {
                mark(body.at(place));
            }
        }

        /** Marks flow into a function by its parameters, and out of it through the pointers that it is given. */
        private void markCall(int call) {
            Tokens all = body.inside(call + 1);
            List<Tokens> arguments = all.split(",");
            boolean isFloating = isMarked(all);
            for (Routine callee : reach.routines()) {
                if (callee.name().equals(body.at(call))) {
                    isFloating |= scope(callee).isMarked(callee.body());
                    IntStream.range(
                                    0,
                                    Math.min(
                                            arguments.size(),
                                            callee.parameters().size()))
                            .filter(i -> isMarked(arguments.get(i)))
                            .forEach(i -> scope(callee)
                                    .mark(Routine.nameIn(callee.parameters().get(i))));
                }
            }
            for (Tokens argument : isFloating ? arguments : List.<Tokens>of()) {
                if (argument.is(0, "&")) {
                    mark(argument.at(1));
                } else if (pointers.contains(argument.at(0)) && !argument.is(1, "[")) {
                    mark(argument.at(0));
                }
            }
        }

        private Tokens statementAround(int place) {
            int start = place;
            while (!body.is(start - 1, ";", "{", "}", "")) {
                start--;
            }
            return body.slice(start, place);
        }

        Optional<String> danger(int place) {
            if (body.is(place, "goto") || (body.is(place, "for", "while") && !isBounded(place))) {
                return Optional.of("when a loop ends");
            }
            Tokens condition = body.is(place, "if")
                    ? body.inside(place + 1)
                    : body.is(place, "?", "&&", "||") ? statementAround(place) : Tokens.of("");
            if (isMarked(condition) && guards.guardsAccess(condition, place)) {
                return Optional.of("whether memory is reached, with " + condition);
            }
            return addresses(place).filter(this::isMarked).findFirst().map(address -> "the index " + address);
        }

        private boolean isBounded(int loop) {
            Tokens condition = body.loopCondition(loop);
            // The condition of a do loop follows what it repeats.
            int start = body.is(body.skip(loop + 1), ";") ? 0 : loop;
            if (!isMarked(body.slice(start, body.endOfStatement(loop)))
                    || condition.words().equals(List.of("0"))) {
                return true;
            }
            boolean isConstant = !condition.has(Tokens.NAME) || condition.is(0, "true");
            return (!isConstant && !isMarked(condition))
                    || (condition.split("||").size() == 1
                            && condition.split("&&").stream().anyMatch(part -> part.has(BOUND) && !isMarked(part)));
        }

        /** Returns the expressions at a place that say where memory is read or written. */
        private Stream<Tokens> addresses(int place) {
            if (body.is(place, "[")) {
                return Stream.of(body.inside(place));
            }
            if (body.is(place + 1, "(") && body.is(place, Tokens.NAME)) {
                List<Tokens> arguments = new ArrayList<>(body.inside(place + 1).split(","));
                if (body.is(place, STORE)) {
                    arguments.removeFirst();
                } else if (body.at(place).startsWith("write_image")) {
                    arguments.removeLast();
                } else if (!body.is(place, LOAD)) {
                    arguments.clear();
                }
                // The pointers among them have their own places.
                return arguments.stream()
                        .filter(argument ->
                                !argument.is(0, "&") && !(pointers.contains(argument.at(0)) && !argument.is(1, "[")));
            }
            return offsets(place);
        }

        private Stream<Tokens> offsets(int place) {
            boolean isElement = body.is(place + 1, "[", "->");
            if (!pointers.contains(body.at(place))
                    || (isElement && !body.is(place - 1, "&"))
                    || body.is(place - 1, "*", ".")) {
                return Stream.empty();
            }
            int after = body.is(place + 1, "[") ? body.skip(place + 1) : place + 1;
            while (body.is(after, ")")) {
                after++;
            }
            return Stream.concat(
                    body.is(after, "+", "-", "+=", "-=") ? Stream.of(body.expressionFrom(after + 1)) : Stream.empty(),
                    body.is(place - 1, "+") ? Stream.of(statementAround(place)) : Stream.empty());
        }
    }
}
