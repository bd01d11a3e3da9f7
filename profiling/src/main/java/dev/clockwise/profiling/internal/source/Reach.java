package dev.clockwise.profiling.internal.source;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The part of a program that one kernel can reach.
 *
 * @param routines the kernel, and then the functions that it may call
 * @param declarations the types and variables outside functions that these name, in the order of the source
 */
record Reach(List<Routine> routines, List<Tokens> declarations) {
    static Reach of(Tokens program, String kernel) throws UnreadableSourceException {
        if (program.words().stream().mapToInt(Tokens::nesting).sum() != 0) {
            throw new UnreadableSourceException("its brackets pair up only under some conditions");
        }
        Reach all = parse(program);
        List<Routine> kernels = all.routines.stream()
                .filter(routine -> routine.name().equals(kernel))
                .toList();
        if (kernels.isEmpty()) {
            throw new UnreadableSourceException("the definition of " + kernel + " was not found");
        }
        Reach reach = new Reach(new ArrayList<>(kernels), new ArrayList<>());
        all.routines.removeAll(kernels);
        List<Tokens> order = List.copyOf(all.declarations);
        Set<String> named;
        do {
            named = new HashSet<>(reach.tokens().words());
        } while (reach.takeFrom(all, named));
        reach.requireDefined(all, named);
        reach.declarations.sort(Comparator.comparingInt(order::indexOf));
        return reach;
    }

    private static Reach parse(Tokens program) {
        Reach all = new Reach(new ArrayList<>(), new ArrayList<>());
        int start = 0;
        int name = -1;
        for (int place = 0; place < program.size(); place = program.skip(place)) {
            if (isCall(program, place)) {
                name = place;
            } else if (program.is(place, "=", "struct", "union", "enum")) {
                name = -1;
            } else if (program.is(place, ";") || (program.is(place, "{") && name >= start)) {
                if (program.is(place, ";")) {
                    all.declarations.add(program.slice(start, place));
                } else {
                    all.routines.add(new Routine(
                            program.at(name),
                            program.slice(start, name),
                            program.inside(name + 1).split(","),
                            program.inside(place)));
                }
                start = program.skip(place);
            }
        }
        return all;
    }

    private static boolean isCall(Tokens tokens, int place) {
        return tokens.is(place + 1, "(")
                && tokens.is(place, Tokens.NAME)
                && !tokens.is(place, Words.QUALIFIER)
                && !tokens.is(place, "_Pragma", "sizeof");
    }

    private boolean takeFrom(Reach rest, Set<String> named) {
        boolean calls = rest.routines.removeIf(routine -> named.contains(routine.name()) && routines.add(routine));
        boolean names = rest.declarations.removeIf(
                declaration -> namesIn(declaration).anyMatch(named::contains) && declarations.add(declaration));
        return calls || names;
    }

    /** Returns the names that a declaration outside functions may give. */
    static Stream<String> namesIn(Tokens declaration) {
        Tokens outer = declaration.words().contains("enum") ? declaration : declaration.outermost();
        return outer.places(Tokens.NAME)
                .filter(place -> !outer.is(place, Words.QUALIFIER)
                        && !outer.is(place, Words.NUMBER_TYPE)
                        && !outer.is(place, "void", "kernel", "__kernel"))
                .mapToObj(outer::at);
    }

    /** The branches of an #if may give one body several heads, of which only the last was taken for its name. */
    private void requireDefined(Reach rest, Set<String> named) throws UnreadableSourceException {
        for (Routine routine : rest.routines) {
            Tokens head = routine.result().outermost();
            if (head.places().anyMatch(place -> isCall(head, place) && named.contains(head.at(place)))) {
                throw new UnreadableSourceException("the function " + routine.name() + " has several names");
            }
        }
    }

    Routine kernel() {
        return routines.getFirst();
    }

    /** Returns all of it, in no order that means anything. */
    Tokens tokens() {
        Stream<Tokens> code = routines.stream()
                .flatMap(routine ->
                        Stream.concat(routine.parameters().stream(), Stream.of(routine.result(), routine.body())));
        return new Tokens(Stream.concat(code, declarations.stream())
                .flatMap(part -> Stream.concat(part.words().stream(), Stream.of(";")))
                .toList());
    }
}
