package dev.clockwise.profiling.internal.source;

import java.util.HashSet;
import java.util.Set;
import java.util.regex.Pattern;

/** Finds the conditions that may keep a function within its buffers: those on where a work-item is, with an access behind them. */
final class Guards {
    private static final Pattern ID = Pattern.compile("get_\\w+_id");

    private final Tokens body;
    /** The names whose values come from ids or counters, and not only from data. */
    private final Set<String> positions = new HashSet<>();

    Guards(Routine routine, boolean isKernel) {
        this.body = routine.body();
        if (!isKernel) {
            routine.parameters().forEach(parameter -> positions.add(Routine.nameIn(parameter)));
        }
        body.uses("for").forEach(loop -> positions.add(body.loopCondition(loop).at(0)));
        int known;
        do {
            known = positions.size();
            body.places(Tokens.ASSIGNMENT)
                    .filter(place -> body.is(place - 1, Tokens.NAME) && isPosition(body.expressionFrom(place + 1)))
                    .forEach(place -> positions.add(body.at(place - 1)));
        } while (positions.size() > known);
    }

    /** Returns whether a condition, which belongs to the if or the operator at a place, may guard an access. */
    boolean guardsAccess(Tokens condition, int place) {
        return isPosition(condition)
                && body.slice(body.is(place, "if") ? body.skip(place + 1) : place, endOfEffect(place))
                        .has(Words.ACCESS);
    }

    private int endOfEffect(int place) {
        int end = body.endOfStatement(place);
        Tokens branches = body.slice(place, end);
        if (branches.words().contains("return")) {
            return body.size();
        }
        return branches.words().contains("break") || branches.words().contains("continue")
                ? body.loopsAround(place).map(body::endOfStatement).min().orElse(end)
                : end;
    }

    private boolean isPosition(Tokens expression) {
        for (int place = 0;
                place < expression.size();
                place = expression.is(place, "[") ? expression.skip(place) : place + 1) {
            if (expression.is(place, ID)
                    || (positions.contains(expression.at(place)) && !expression.is(place + 1, "["))) {
                return true;
            }
        }
        return false;
    }
}
