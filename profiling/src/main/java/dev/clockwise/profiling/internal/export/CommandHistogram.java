package dev.clockwise.profiling.internal.export;

import dev.clockwise.profiling.model.CommandStats;
import dev.clockwise.profiling.model.Stats;
import dev.clockwise.trace.Units;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Plots a command's execution times, and accounts for every run that is not among them. */
final class CommandHistogram {
    private CommandHistogram() {}

    static Chart.Histogram of(CommandStats row, boolean sampled) {
        boolean onlyFirst = row.steady().count() == 0 && row.first().count() > 0;
        Stats shown = onlyFirst ? row.first() : row.steady();
        long first = onlyFirst ? 0 : row.first().count();
        long untimed = row.count() - shown.count() - first - row.failed() - row.badTimestamps();

        List<String> left = new ArrayList<>();
        add(
                left,
                first,
                (first == 1 ? "first launch (" : "first launches (avg ")
                        + Units.time(row.first().mean()) + ")");
        add(left, row.failed(), "that failed");
        add(left, row.badTimestamps(), "with bad timestamps");
        add(left, untimed, sampled ? "that sampling did not time" : "without timestamps");
        String caption = String.format(
                Locale.ROOT,
                "Shows %,d of %,d %s%s. Leaves out %s.",
                shown.count(),
                row.count(),
                row.count() == 1 ? "run" : "runs",
                onlyFirst ? ", first launches only" : sampled && untimed > 0 ? ", weighted as for the percentiles" : "",
                left.isEmpty() ? "nothing" : String.join(", ", left));
        return Chart.Histogram.of(row.name() + " on " + row.queue(), caption, shown);
    }

    private static void add(List<String> parts, long count, String what) {
        if (count > 0) {
            parts.add(String.format(Locale.ROOT, "%,d %s", count, what));
        }
    }
}
