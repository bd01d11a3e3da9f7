package dev.clockwise.profiling.internal.diagnosis;

import dev.clockwise.profiling.model.CommandStats;
import dev.clockwise.profiling.model.Finding;
import dev.clockwise.profiling.model.Profile;
import java.util.stream.Stream;

/** Looks for one cause of lost time. */
interface Rule {
    /** Returns the share of the wall time below which the rule keeps quiet, or 0 if any time is too much. */
    double threshold();

    /** Returns what the rule sees, however little is at stake. */
    Stream<Finding> examine(Profile profile);

    /** Returns the rows that a finding concerns, unless it names its own. */
    default Stream<CommandStats> concerns(Profile profile) {
        return Stream.empty();
    }

    /** Returns whether what it finds in a part of a run is a cause in itself, and not one step of a healthy whole. */
    default boolean judges(Profile part) {
        return false;
    }
}
