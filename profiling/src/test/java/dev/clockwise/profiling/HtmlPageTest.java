package dev.clockwise.profiling;

import static dev.clockwise.profiling.Scenes.MS;
import static dev.clockwise.profiling.Scenes.finding;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.clockwise.profiling.model.Finding.Stretch;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** The page of a report as a whole, and the links between its findings, rows and slices. */
class HtmlPageTest extends OnTimeline {
    @Test
    void opensWithTheSummaryAndThenTheFindings() {
        Report report = Scenes.filters();
        open(Scenes.with(report, finding(List.of(), "Filters.apply(Filters.java:42)", null)));

        assertThat(texts(".summary")).containsExactly(report.summary());
        assertThat(texts("h2")).startsWith("Findings", "Where the time went", "Timeline", "Commands");
        assertThat(box(the(".summary"), "bottom")).isLessThan(box(the("h2"), "top"));
        assertThat(fontSize(".summary")).isGreaterThan(fontSize("h1")).isGreaterThan(fontSize("h2"));
        assertThat(texts(".finding code")).containsExactly("Filters.apply(Filters.java:42)");
        assertThat(texts(".finding button")).isEmpty();
    }

    private double fontSize(String selector) {
        return number("parseFloat(getComputedStyle(" + the(selector) + ").fontSize)");
    }

    @Test
    void aFindingZoomsToItsStretchAndHighlightsItsCommands() {
        resize(1280, 400);
        open(Scenes.with(Scenes.filters(), finding(List.of("sharpen"), "", new Stretch(40 * MS, 60 * MS))));
        assertThat(isInSight(QUEUE)).isFalse();

        click(labelled(".finding button", "Show 40 ms to 60 ms in the timeline"));
        assertThat(from()).isCloseTo(39, within(0.01));
        assertThat(span()).isCloseTo(22, within(0.01));
        assertThat(isInSight(QUEUE)).isTrue();
        assertThat(List.of(isBright(QUEUE, 0, 53), isBright(QUEUE, 0, 39.5))).containsExactly(true, false);
        assertThat(pixel(QUEUE, 0, 43)).isNotEqualTo(keyColour("kernel"));
        assertThat(pixel(QUEUE, 0, 57)).as("the stretch is shaded").isNotEqualTo(pixel(QUEUE, 0, 60.5));

        press("ArrowRight");
        assertThat(readout()).startsWith("sharpen | 5.00 ms at 50 ms");
    }

    @Test
    void aFindingLeadsToItsRowsThroughAnyFilter() {
        open(Scenes.with(Scenes.manyKernels(), finding(List.of("kernel 3", "a new buffer"), "", null)));
        type(the(".table input"), "kernel 200");
        assertThat(texts(".finding button")).containsExactly("kernel 3", "Show in the timeline");

        click(labelled(".finding button", "kernel 3"));
        assertThat(text("document.activeElement")).isEqualTo("kernel 3");
        assertThat(isInSight("document.activeElement")).isTrue();
        assertThat(texts(".picked .name")).containsOnly("kernel 3");
        assertThat(texts(".picked-slices span")).containsExactly("kernel 3", "3 slices");
    }

    @Test
    void aFindingOfManyCommandsListsSomeAndLinksToAll() {
        List<String> names =
                IntStream.rangeClosed(1, 50).mapToObj(k -> "kernel " + k).toList();
        open(Scenes.with(Scenes.manyKernels(), finding(names, "", null)));
        assertThat(texts(".finding button")).hasSize(8);
        click(labelled(".finding button", "all 50"));
        assertThat(texts(".picked .name")).hasSameElementsAs(names);
    }

    @Test
    void aRowHighlightsItsOwnSlicesUntilItIsCleared() {
        Script script = new Script(false);
        Scenes.run(script, "blur", 1, 10 * MS, 30 * MS);
        Scenes.run(script, "blur", 2, 10 * MS, 20 * MS);
        Scenes.run(script, "sharpen", 1, 50 * MS, 10 * MS);
        Scenes.region(script, "blur", 5 * MS, 45 * MS);
        openWithoutFindings(script.report(100 * MS));
        String regions = track(Thread.currentThread().getName() + " regions");

        click(labelled(".picks button", "blur"));
        assertThat(brightness(regions)).containsExactly(true, false, false, false);
        click(labelled("h2", "Regions") + ".parentElement.querySelector('.picks button')");
        assertThat(brightness(regions)).containsExactly(false, false, false, true);
        press("Escape");
        assertThat(brightness(regions)).containsOnly(true);
        assertThat(texts(".picked")).isEmpty();
    }

    private List<Boolean> brightness(String regions) {
        return List.of(
                isBright(QUEUE, 0, 25),
                isBright(QUEUE, 0, 55),
                isBright(track("queue 2"), 0, 25),
                isBright(regions, 0, 25));
    }

    @Test
    void aHighlightedSliceShowsAmongThousandsInItsPixel() {
        Script script = new Script(false);
        for (int i = 0; i < 50_000; i++) {
            Scenes.run(script, i == 25_020 ? "needle" : "hay", 1, 2000L * i, 1500);
        }
        openWithoutFindings(script.report(100 * MS));
        click(labelled(".picks button", "needle"));
        assertThat(pixel(QUEUE, 0, 50.04)).isEqualTo(keyColour("kernel"));
        assertThat(isBright(QUEUE, 0, 51)).isFalse();

        click(labelled(".detail button", "Show its 1 slice"));
        move(middleOf(QUEUE));
        assertThat(readout()).startsWith("needle | 1.50 µs at 50.04 ms");
    }

    @Test
    void usersTextStaysText() {
        String hostile = ExportTest.HOSTILE + "<!--<script>";
        Script script = new Script(false);
        List.of(hostile, hostile, "__proto__").forEach(name -> Scenes.run(script, name, 1, 10 * MS, 50 * MS));
        Scenes.region(script, hostile, 0, 90 * MS);
        open(Scenes.with(script.report(100 * MS), finding(List.of(hostile, "constructor"), hostile, null)));

        click(the(".finding button"));
        press("Enter");
        assertThat(text(the(".detail p"))).isEqualTo(hostile + " on queue 1");
        assertThat(text(the(".finding code"))).isEqualTo(hostile);
        run(TRACKS + ".focus()");
        press("ArrowRight");
        assertThat(readout()).startsWith(hostile);
        assertThat(number("document.images.length")).isZero();
        assertThat(evaluate("document.title").asString()).startsWith("Clockwise report");
    }

    @Test
    void aRunOfNothingStillHasAPage() {
        open(Scenes.with(new Script(true).report(0), finding(List.of("gone"), "", new Stretch(MS, 2 * MS))));
        assertThat(texts("h2")).containsExactly("Findings");
        assertThat(texts(".finding footer > span")).containsExactly("Commands: gone", "From 1 ms to 2 ms");
    }

    @Test
    void aReportOfFormatOneHasItsWholePage() throws Exception {
        Report report = Report.read(
                Path.of(getClass().getResource("/stored/report-1.json").toURI()));
        open(report);
        assertThat(texts("h2")).contains("Timeline", "Commands", "Host time", "Devices", "OpenCL calls");
        assertThat(texts(".picks .name")).contains(report.commands().getFirst().name());
    }
}
