package dev.clockwise.profiling.diff;

import dev.clockwise.profiling.Report;
import dev.clockwise.profiling.diff.FindingChange.Status;
import dev.clockwise.profiling.model.Finding;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** Says which findings came and went. A finding near its threshold comes and goes by itself, so being on one side is not enough. */
final class FindingChanges {

    private final Sides sides;
    private final List<Change> commands;
    private final List<Change> account;

    private FindingChanges(Sides sides, List<Change> commands, List<Change> account) {
        this.sides = sides;
        this.commands = commands;
        this.account = account;
    }

    static List<FindingChange> of(Sides sides, List<Change> commands, List<Change> account) {
        FindingChanges changes = new FindingChanges(sides, commands, account);
        List<Finding> before = findings(sides.before());
        List<Finding> after = findings(sides.after());
        return Stream.concat(after.stream(), before.stream())
                .map(Finding::kind)
                .distinct()
                .map(kind -> changes.change(ofKind(kind, before), ofKind(kind, after)))
                .sorted(Comparator.comparing(FindingChange::status))
                .toList();
    }

    /** A report has at most one finding of a kind. */
    private static List<Finding> findings(List<Report> reports) {
        return reports.stream().flatMap(report -> report.findings().stream()).toList();
    }

    private static List<Finding> ofKind(Finding.Kind kind, List<Finding> findings) {
        return findings.stream().filter(finding -> finding.kind() == kind).toList();
    }

    private FindingChange change(List<Finding> before, List<Finding> after) {
        Finding last = after.isEmpty() ? before.getLast() : after.getLast();
        Pair stakes =
                new Pair(before, after, finding -> (double) finding.atStake().toNanos());
        Status status = Status.UNCLEAR;
        if (!before.isEmpty() && !after.isEmpty()) {
            status = Status.STAYED;
        } else if (after.size() == sides.after().size() && isBorneOut(last, stakes, true)) {
            status = Status.CAME;
        } else if (before.size() == sides.before().size() && isBorneOut(last, stakes, false)) {
            status = Status.WENT;
        }
        return new FindingChange(
                last.kind(),
                status,
                before.size(),
                after.size(),
                stakes.medianBefore(),
                stakes.medianAfter(),
                last.cause());
    }

    /** With few processes, a change that is beyond noise must go the finding's way, by half of its stake or more. */
    private boolean isBorneOut(Finding finding, Pair stakes, boolean came) {
        if (sides.mixSampledAndFull()) {
            return false;
        }
        if (sides.areMany()) {
            return true;
        }
        // The machine's other work decides this one.
        if (finding.kind() == Finding.Kind.UNSTABLE_TIMING) {
            return false;
        }
        return Stream.concat(
                        commands.stream().filter(change -> finding.commands().contains(change.name())),
                        account.stream())
                .filter(change -> change.verdict().isChange())
                .mapToLong(
                        change -> change.after().totalNanos() - change.before().totalNanos())
                .anyMatch(growth -> (came ? growth : -growth) >= stakes.distance() / 2);
    }
}
