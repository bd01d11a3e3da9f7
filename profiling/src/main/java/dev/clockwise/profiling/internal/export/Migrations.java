package dev.clockwise.profiling.internal.export;

import java.util.List;
import java.util.function.Consumer;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Brings stored data up to date. Whenever a stored record changes, raise its kind's version and migrate the older one here. */
final class Migrations {
    private Migrations() {}

    static int versionOf(String kind) {
        return kind.equals("report") ? 2 : 1;
    }

    /** Version 1 of a report knew no lines of code, phases, repeated uploads or audit, and little of its kernels. */
    static JsonNode migrate(JsonNode report) {
        for (JsonNode row : report.path("commands")) {
            fill(row, fields -> fields.put("site", "").put("privateBytes", 0).put("totalErrorNanos", 0));
            row.path("shapes").forEach(shape -> fill(shape, fields -> fields.put("groupSize", 0)));
        }
        report.path("threads").forEach(thread -> fill(thread, fields -> fields.put("waitSite", "")));
        for (String list : List.of("rebuilds", "roundTrips", "resources")) {
            report.path(list).forEach(row -> fill(row, fields -> fields.put("site", "")));
        }
        fill(report, fields -> List.of("repeatedUploads", "phases").forEach(fields::putArray));
        fill(
                report,
                fields -> fill(
                        fields.putObject("audit").put("byAgent", false).put("missedCalls", 0),
                        audit -> List.of("failures", "unreleased").forEach(audit::putArray)));
        return report;
    }

    /** Anything but an object is left for the reader to refuse. */
    private static void fill(JsonNode node, Consumer<ObjectNode> additions) {
        if (node instanceof ObjectNode fields) {
            additions.accept(fields);
        }
    }
}
