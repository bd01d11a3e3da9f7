package dev.clockwise.profiling.internal.source;

import java.util.List;

/**
 * The definition of a function or a kernel.
 *
 * @param result what stands before its name
 */
record Routine(String name, Tokens result, List<Tokens> parameters, Tokens body) {
    /** Returns the name that a declaration declares. */
    static String nameIn(Tokens declaration) {
        Tokens outer = declaration.split("=").getFirst().outermost();
        return outer.places(Tokens.NAME)
                .filter(place -> !outer.is(place, Words.QUALIFIER))
                .mapToObj(outer::at)
                .reduce("", (_, later) -> later);
    }
}
