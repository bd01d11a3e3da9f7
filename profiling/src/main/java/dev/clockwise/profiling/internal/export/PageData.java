package dev.clockwise.profiling.internal.export;

import dev.clockwise.profiling.model.Finding;
import dev.clockwise.profiling.model.Profile;
import dev.clockwise.profiling.model.Spent;
import dev.clockwise.profiling.model.ThreadAccount;
import dev.clockwise.trace.Units;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Turns a document into the maps and lists that the page's script reads, as Jackson has no access to this package. */
final class PageData {
    /** Rows and slices give their subject as an index into these. */
    private final Map<Subject, Integer> subjects = new LinkedHashMap<>();

    private PageData() {}

    static Map<String, Object> of(Document document) {
        return new PageData().document(document);
    }

    private Map<String, Object> document(Document document) {
        Map<String, Object> data = new LinkedHashMap<>();
        data.put("title", document.title());
        data.put("notes", document.notes());
        List<Finding> findings = document.findings();
        if (findings != null) {
            data.put("findings", findings.stream().map(PageData::finding).toList());
        }
        data.put("accounts", document.accounts().stream().map(PageData::account).toList());
        data.put(
                "tables",
                document.tables().stream()
                        .filter(table -> !table.rows().isEmpty())
                        .map(table -> table(table.trimmed()))
                        .toList());
        data.put("charts", document.charts().stream().map(PageData::chart).toList());
        Profile profile = document.profile();
        if (profile != null) {
            data.put("histograms", histograms(profile));
            data.put("timeline", TimelineData.of(profile, this::index));
        }
        data.put(
                "subjects",
                subjects.keySet().stream()
                        .map(subject -> Map.of("name", subject.name(), "kind", subject.kind()))
                        .toList());
        return data;
    }

    private int index(Subject subject) {
        return subjects.computeIfAbsent(subject, _ -> subjects.size());
    }

    private Map<Integer, Object> histograms(Profile profile) {
        Map<Integer, Object> bySubject = new LinkedHashMap<>();
        profile.commands().stream()
                .filter(row -> row.count() > 0)
                .forEach(row ->
                        bySubject.put(index(Subject.of(row)), chart(CommandHistogram.of(row, profile.sampled()))));
        return bySubject;
    }

    private static Map<String, Object> finding(Finding finding) {
        Finding.Stretch stretch = finding.stretch();
        return Map.of(
                "kind", finding.kind().name(),
                "cause", finding.cause(),
                "evidence", finding.evidence(),
                "cure", finding.cure(),
                "stake", Units.time(finding.atStake()),
                "commands", finding.commands(),
                "site", finding.site(),
                "stretch", stretch == null ? List.of() : List.of(stretch.startNanos(), stretch.endNanos()));
    }

    private static Map<String, Object> account(ThreadAccount thread) {
        List<?> parts = Arrays.stream(Spent.values())
                .map(on -> Map.of(
                        "key", on.name(),
                        "label", on.toString(),
                        "nanos", thread.time(on).toNanos()))
                .toList();
        return Map.of("name", thread.name(), "parts", parts);
    }

    private Map<String, Object> table(Table table) {
        List<Table.Column> columns = table.columns();
        List<?> heads = columns.stream()
                .map(c -> Map.of("name", c.name(), "numeric", c.unit() != Table.Unit.TEXT, "names", c.namesRows()))
                .toList();
        List<?> texts = table.rows().stream()
                .map(row -> IntStream.range(0, columns.size())
                        .mapToObj(c -> columns.get(c).unit().format(row.get(c)))
                        .toList())
                .toList();
        return Map.of(
                "title", table.title(),
                "caption", table.caption(),
                "columns", heads,
                "values", table.rows(),
                "texts", texts,
                "subjects", table.subjects().stream().map(this::index).toList());
    }

    private static Map<String, Object> chart(Chart chart) {
        Map<String, Object> data = new LinkedHashMap<>(Map.of("title", chart.title(), "caption", chart.caption()));
        data.putAll(
                switch (chart) {
                    case Chart.Histogram bins ->
                        Map.of(
                                "type", "histogram",
                                "low", bins.lowNanos(),
                                "high", bins.highNanos(),
                                "counts", bins.counts());
                    case Chart.Series series -> Map.of("type", "series", "nanos", series.nanos());
                    case Chart.Ranges ranges ->
                        Map.of(
                                "type",
                                "ranges",
                                "ratios",
                                ranges.unit() != Table.Unit.NANOS,
                                "margin",
                                ranges.margin(),
                                "groups",
                                ranges.groups().stream().map(PageData::group).toList());
                });
        return data;
    }

    private static Map<String, Object> group(Chart.Group group) {
        List<?> ranges = group.ranges().stream()
                .map(range -> Map.of(
                        "label", range.label(),
                        "figures", List.of(range.value(), range.low(), range.high()),
                        "leads", range.leads()))
                .toList();
        return Map.of("heading", group.heading(), "ranges", ranges);
    }
}
