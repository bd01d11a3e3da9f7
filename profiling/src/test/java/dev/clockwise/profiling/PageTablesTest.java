package dev.clockwise.profiling;

import static dev.clockwise.profiling.Scenes.MS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.clockwise.trace.Timing;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PageTablesTest extends InBrowser {
    private static final String COMMANDS = "section:nth-child(1 of :has(.table))";
    private static final String SCROLLER = the(".scroll");
    private static final String FILTER = the(".table input");

    private List<String> names() {
        return texts(COMMANDS + " td.name");
    }

    private static List<String> kernels(int count) {
        return IntStream.rangeClosed(1, count).mapToObj(k -> "kernel " + k).toList();
    }

    @ParameterizedTest
    @ValueSource(ints = {1280, 360})
    void headerAndNamesStayInSightAndALongLabelLeavesRoom(int width) {
        resize(width, 700);
        open(Scenes.manyKernels());
        assertThat(number("document.documentElement.scrollWidth")).isLessThanOrEqualTo(width);
        assertThat(box(the("td.name"), "width")).isLessThan(box(SCROLLER, "width") / 2);
        assertThat(names().getFirst()).startsWith("a very long label").endsWith(" ending");

        run(SCROLLER + ".scrollIntoView(); " + SCROLLER + ".scrollTo(1e6, 1e6)");
        assertThat(number(SCROLLER + ".scrollTop")).isGreaterThan(3000);
        assertThat(List.of(
                        the("th.name"),
                        the("th:last-child"),
                        the("tbody tr:last-child .name"),
                        the("tbody tr:last-child td:last-child")))
                .allMatch(this::isInSight);
    }

    @Test
    void longNamesThatDifferOnlyInTheMiddleStayWhole() {
        List<String> alike = List.of("x".repeat(100) + "1" + "y".repeat(99), "x".repeat(100) + "2" + "y".repeat(99));
        Script script = new Script(false);
        alike.forEach(name -> Scenes.run(script, name, 1, MS, MS));
        resize(360, 700);
        open(script.report(10 * MS));
        assertThat(names()).hasSameElementsAs(alike);
        assertThat(box(the("td.name"), "width")).isLessThan(box(SCROLLER, "width") / 2);
    }

    @Test
    void sortsTimesByValueAndNumbersInNamesAsNumbers() {
        open(Scenes.manyKernels());
        click(labelled("th button", "avg"));
        assertThat(names().subList(1, 201)).isEqualTo(kernels(200).reversed());
        press("Enter");
        assertThat(names().subList(0, 200)).isEqualTo(kernels(200));
        assertThat(texts("th[aria-sort=ascending]")).containsExactly("avg");

        click(labelled("th button", "count"));
        click(labelled("th button", "command"));
        assertThat(names().subList(1, 201)).isEqualTo(kernels(200));
    }

    @Test
    void emptyCellsComeLastEitherWay() {
        Script script = new Script(false);
        script.run(Script.kernel("no time"), Script.queue(1, 1), MS, MS, 1000, _ -> new Timing(0, 0, 0, 0));
        Scenes.run(script, "short", 1, 3 * MS, 900);
        Scenes.run(script, "long", 1, 4 * MS, 2 * MS);
        open(script.report(10 * MS));
        click(labelled("th button", "avg"));
        assertThat(names()).containsExactly("long", "short", "no time");
        press("Enter");
        assertThat(names()).containsExactly("short", "long", "no time");
    }

    @Test
    void filtersByWordsAndKeepsTheOrder() {
        open(Scenes.manyKernels());
        click(labelled("th button", "command"));
        type(FILTER, " 77  KERNEL");
        assertThat(names()).containsExactly("kernel 77", "kernel 177");
        assertThat(text(the(".count"))).isEqualTo("2 of 201 rows");
        type(FILTER, "count=1");
        assertThat(names()).singleElement().asString().startsWith("a very long");
        type(FILTER, "(.*");
        assertThat(text(the(".count"))).isEqualTo("0 of 201 rows");
        press("Escape");
        assertThat(names()).hasSize(201);
    }

    @Test
    void aLongTableSortsFiltersAndRevealsRowsThatAreNotYetShown() {
        Script script = new Script(false);
        IntStream.rangeClosed(1, 900).forEach(k -> Scenes.run(script, "kernel " + k, 1, k * MS, 1000L * k));
        open(Scenes.with(script.report(1000 * MS), Scenes.finding(List.of("kernel 1"), "", null)));
        assertThat(text(the(".count"))).isEqualTo("900 rows, the first 300 shown");
        type(FILTER, "kernel 111");
        assertThat(names()).containsExactly("kernel 111");
        press("Escape");
        click(labelled("th button", "command"));
        assertThat(names()).isEqualTo(kernels(300));
        click(labelled("button", "Show more rows"));
        assertThat(names()).hasSize(600);

        click(labelled("th button", "command"));
        click(the(".finding button"));
        assertThat(text("document.activeElement")).isEqualTo("kernel 1");
        assertThat(isInSight("document.activeElement")).isTrue();
    }

    @Test
    void theLastOf200RowsGivesItsHistogramByKeyboard() {
        resize(360, 700);
        open(Scenes.manyKernels());
        run(the("th:last-child button") + ".focus()");
        press("Tab", "End", "ArrowUp", "ArrowDown", "Enter");
        assertThat(text(the(".detail p"))).isEqualTo("kernel 1 on queue 2");
        assertThat(text(the(".detail figcaption")))
                .isEqualTo(
                        "Counts by time, on a logarithmic scale from 90 ns to 95 ns. Shows 3 of 3 runs. Leaves out nothing.");
        assertThat(texts(".detail rect")).hasSize(3);
        assertThat(isInSight(the(".detail svg"))).isTrue();
        assertThat(box(the(".detail td > div"), "width")).isLessThanOrEqualTo(number(SCROLLER + ".clientWidth"));

        press("Enter");
        assertThat(texts(".detail, .picked")).isEmpty();
    }

    @Test
    void aHistogramHasItsBarsWhereItsAxisSays() {
        Script script = new Script(false);
        Scenes.run(script, "mixed", 1, MS, 1000);
        IntStream.range(2, 9).forEach(i -> Scenes.run(script, "mixed", 1, i * MS, 10_000));
        Scenes.run(script, "mixed", 1, 9 * MS, MS);
        script.run(Script.kernel("mixed"), Script.queue(1, 1), 11 * MS, MS, 1000, _ -> new Timing(0, 0, 0, 0));
        open(script.report(20 * MS));
        click(the(".picks button"));

        assertThat(texts(".detail .axis span")).containsExactly("1 µs", "10 µs", "100 µs", "1 ms");
        assertThat(texts(".detail .heights span")).containsExactly("7", "0");
        String tallest = labelled(".detail rect", "7 from");
        assertThat(middleOf(labelled(".detail .axis span", "10 µs")).x())
                .isBetween(box(tallest, "left") - 3, box(tallest, "right") + 3);
        assertThat(text(the(".detail figcaption"))).endsWith("Shows 9 of 10 runs. Leaves out 1 with bad timestamps.");
    }

    @Test
    void aCommandOfNoLengthOrNoTimesStillOpens() {
        Script script = new Script(false);
        Scenes.run(script, "instant", 1, MS, 0);
        script.run(Script.kernel("no time"), Script.queue(1, 1), MS, MS, 1000, _ -> new Timing(0, 0, 0, 0));
        open(script.report(10 * MS));
        click(labelled(".picks button", "instant"));
        assertThat(text(the(".detail figcaption"))).endsWith("Times of 0 are in the first bar.");
        click(labelled(".picks button", "no time"));
        assertThat(texts(".detail svg, .detail .faint"))
                .containsExactly(
                        "Shows 0 of 1 run. Leaves out 1 with bad timestamps.", "The timeline has no slice of it.");
    }

    @Test
    void aSampledHistogramSaysHowManyRunsItLacks() {
        Report report = Scenes.sampled();
        open(report);
        click(the(".picks button"));
        int timed = report.profile().timeline().commands().size();
        assertThat(text(the(".detail figcaption")))
                .contains("Shows " + timed + " of 2,000 runs")
                .endsWith("Leaves out 1," + (1000 - timed) + " that sampling did not time.");
    }
}
