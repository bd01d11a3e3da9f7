package dev.clockwise.profiling;

import static dev.clockwise.profiling.MadeUpResults.entry;
import static dev.clockwise.profiling.MadeUpResults.measurement;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.clockwise.profiling.benchmark.Comparison;
import dev.clockwise.profiling.benchmark.Estimate;
import dev.clockwise.profiling.benchmark.Measurement;
import dev.clockwise.profiling.benchmark.Ranking;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class BenchmarkPageTest extends InBrowser {
    private static Comparison comparison(double speedup, double low, double high) {
        return new Comparison(
                List.of(measurement("old", 1e6, "a"), measurement("new", 1e6 / speedup, "a")),
                new Estimate(speedup, low, high),
                0.02,
                List.of());
    }

    @Test
    void aMeasurementSaysWhatItsIntervalIsAndWhatItsHistogramLeavesOut() {
        Measurement one = measurement("blur", 1e6, "a");
        open(one);
        assertThat(text(the(".caption"))).contains("95% confidence interval", "ten consecutive blocks");
        assertThat(text(the("figcaption")))
                .contains("logarithmic scale from 980 µs", "50 samples", "Leaves out the first run and the warm-up");

        open(Measurement.combine(List.of(one, measurement("blur", 1.1e6, "b"))));
        assertThat(text(the(".caption"))).contains("separate JVMs").doesNotContain("blocks");
    }

    @Test
    void aComparisonTellsATieFromNoVerdict() {
        open(comparison(1.001, 0.99, 1.01));
        assertThat(text(the("h3"))).startsWith("A tie").endsWith("2.0%");
        assertThat(text(the(".ranges figcaption"))).contains("sign test", "99%");
        assertThat(List.of(
                        box(the("i.margin"), "left"),
                        box(the("i.interval"), "left"),
                        box(the("i.one"), "left"),
                        box(the("i.interval"), "right"),
                        box(the("i.margin"), "right")))
                .isSorted()
                .doesNotHaveDuplicates();

        open(comparison(1.2, 0, Double.POSITIVE_INFINITY));
        assertThat(text(the("h3"))).startsWith("Undecided");
        assertThat(text(the(".figures"))).isEqualTo("1.200× (0.000× to ∞)");
        assertThat(box(the("i.interval"), "width")).isCloseTo(box(the(".line"), "width"), within(1.0));
    }

    @Test
    void aComparisonWithASavedBaselineClaimsNoInterleaving() {
        open(measurement("blur", 2e6, "b").against(measurement("blur", 1e6, "a")));
        assertThat(text(the("h3"))).startsWith("Slower");
        assertThat(text(the(".ranges figcaption")))
                .contains("different times", "95%")
                .doesNotContain("sign test");
    }

    @Test
    void aDisqualifiedCandidateHasNoInterval() {
        Estimate unknown = new Estimate(Double.NaN, Double.NaN, Double.NaN);
        Ranking.Disqualified wrong = new Ranking.Disqualified("new", "output[0] is 6, not 4");
        open(new Comparison(List.of(measurement("old", 1e6, "a")), unknown, 0.01, List.of(wrong)));
        assertThat(texts("h2")).containsExactly("Verdict", "Times", "Left out", "Execution times");
    }

    @Test
    void aRankingGroupsItsTiesAndSortsRanksAsNumbers() {
        open(new Ranking(
                IntStream.rangeClosed(1, 12)
                        .mapToObj(i -> entry(i == 2 ? 1 : i == 11 ? 10 : i, "v" + i, 1 - 0.05 * (i - 1)))
                        .toList(),
                List.of()));
        assertThat(texts("h3")).startsWith("Rank 1: a tie of 2", "Rank 3").endsWith("Rank 10: a tie of 2", "Rank 12");
        assertThat(texts(".group:nth-of-type(1) .label")).containsExactly("v1", "v2");

        click(labelled("th button", "rank"));
        press("Enter");
        assertThat(texts("td:first-child")).startsWith("12", "10 (tie)", "10 (tie)", "9");
        assertThat(text(the("th.name"))).isEqualTo("variant");
    }

    @Test
    void aTuningHasAColumnForEachParameterAndShowsWhichMatters() {
        resize(360, 800);
        open(MadeUpResults.tuning(
                (_, _) -> true, c -> 1e6 * (c.get("group") == 8 ? 3 : 1) * (1 + 0.001 * c.get("TILE"))));
        assertThat(text(the(".note"))).startsWith("group matters most").contains("3.00-fold");
        assertThat(texts(".label")).startsWith("group", "TILE", "UNROLL", "group=8", "group=64", "group=256");
        assertThat(texts(".leads .label")).startsWith("group", "group=64", "TILE=4", "UNROLL=1");
        assertThat(number("document.documentElement.scrollWidth")).isLessThanOrEqualTo(360);

        String table = "section:nth-child(1 of :has(.table)) ";
        assertThat(texts(table + "th")).containsExactly("TILE", "UNROLL", "group", "median", "samples", "in the final");
        assertThat(texts(table + "td:last-child")).startsWith("best", "tied with the best", "rank 3", "");
        type(the(".table input"), "group=8 unroll=2");
        click(labelled("th button", "TILE"));
        assertThat(texts(table + "td:first-child")).containsExactly("128", "16", "4");
    }
}
