package dev.clockwise.profiling.diff;

import dev.clockwise.profiling.Report;
import dev.clockwise.profiling.model.Profile;
import java.util.List;
import java.util.stream.Stream;

/** The reports that are compared, one for each process. */
record Sides(List<Report> before, List<Report> after) {
    /** Fewer processes say too little of their spread. */
    static final int LEAST_PROCESSES = 3;
    /** With so many a side, chance sets all of one apart from all of the other less than once in 100 times. */
    private static final int MANY_PROCESSES = 5;

    Sides {
        before = checked("before", before);
        after = checked("after", after);
    }

    private static List<Report> checked(String side, List<Report> reports) {
        if (reports.isEmpty()) {
            throw new IllegalArgumentException("There is no report from " + side + " to compare");
        }
        if (reports.stream().map(Report::profile).distinct().count() < reports.size()) {
            throw new IllegalArgumentException("The same report is given twice for " + side
                    + ", which would hide how much processes differ; give one from each process");
        }
        return List.copyOf(reports);
    }

    boolean areMany() {
        return Math.min(before.size(), after.size()) >= MANY_PROCESSES;
    }

    boolean showSpread() {
        return Math.min(before.size(), after.size()) >= LEAST_PROCESSES;
    }

    boolean anySampled() {
        return profiles().anyMatch(Profile::sampled);
    }

    boolean mixSampledAndFull() {
        return anySampled() && !profiles().allMatch(Profile::sampled);
    }

    Stream<Profile> profiles() {
        return Stream.concat(before.stream(), after.stream()).map(Report::profile);
    }
}
