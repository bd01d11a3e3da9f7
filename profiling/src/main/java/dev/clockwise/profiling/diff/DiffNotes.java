package dev.clockwise.profiling.diff;

import dev.clockwise.profiling.Report;
import java.util.ArrayList;
import java.util.List;

/** Says what limits a comparison. */
final class DiffNotes {
    private DiffNotes() {}

    static List<String> of(Sides sides) {
        List<String> notes = new ArrayList<>();
        notes.add("Reports: " + sides.before().size() + " before, "
                + sides.after().size() + " after. "
                + (sides.showSpread()
                        ? "Noise is measured from how they differ, and each figure is their median."
                        : "The spread between processes is assumed, so only large changes show. Give "
                                + Sides.LEAST_PROCESSES + " or more reports a side to have it measured."));
        List<String> before = devices(sides.before());
        List<String> after = devices(sides.after());
        if (!before.equals(after)) {
            notes.add("The devices or drivers differ: " + before + " before, " + after + " after.");
        }
        if (sides.anySampled()) {
            notes.add("A sampled report has no time account, and its totals are estimates.");
        }
        if (sides.mixSampledAndFull()) {
            notes.add(
                    "Only some reports are sampled. The others pay for timing every command, and can have more findings.");
        }
        if (sides.profiles().anyMatch(profile -> profile.pending() > 0)) {
            notes.add("Some commands were pending when a report was made, and are not counted.");
        }
        return notes;
    }

    private static List<String> devices(List<Report> reports) {
        return reports.stream()
                .flatMap(report -> report.devices().stream())
                .map(device -> device.name() + " (" + device.driver() + ")")
                .distinct()
                .sorted()
                .toList();
    }
}
