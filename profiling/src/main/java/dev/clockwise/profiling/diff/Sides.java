package dev.clockwise.profiling.diff;

import dev.clockwise.profiling.Report;
import dev.clockwise.profiling.model.Profile;
import java.util.List;
import java.util.stream.Stream;

/** The reports that are compared, one for each process. */
record Sides(List<Report> before, List<Report> after) {
    /** Fewer processes say too little of their spread. */
    static final int LEAST_PROCESSES = 3;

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

    int fewestProcesses() {
        return Math.min(before.size(), after.size());
    }

    boolean showSpread() {
        return fewestProcesses() >= LEAST_PROCESSES;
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
