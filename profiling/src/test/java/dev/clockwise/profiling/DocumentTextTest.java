package dev.clockwise.profiling;

import static dev.clockwise.profiling.MadeUpResults.tuning;
import static dev.clockwise.profiling.Scenes.MS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.clockwise.Launch;
import dev.clockwise.Type;
import dev.clockwise.profiling.benchmark.Tuning;
import dev.clockwise.profiling.model.Exportable;
import dev.clockwise.profiling.model.Finding;
import java.io.IOException;
import java.io.StringWriter;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What a document says, as far as that needs no browser. */
class DocumentTextTest extends Workbench {
    private static String written(Exportable what, Exportable.Format format) throws IOException {
        StringWriter out = new StringWriter();
        what.write(out, format);
        return out.toString();
    }

    @Test
    void aFindingIsPrintedWithItsStretchAndLine() throws IOException {
        Exportable report = Scenes.with(
                Scenes.filters(),
                Scenes.finding(List.of(), "A.run(A.java:7)\u001b", new Finding.Stretch(10 * MS, 20 * MS)),
                Scenes.finding(List.of(), "", null));
        assertThat(written(report, Exportable.Format.TEXT)).contains("""
                  UNSTABLE_TIMING (5.00 ms at stake, from 10.0 ms to 20.0 ms)
                    The cause.
                    The evidence.
                    The cure.
                    at A.run(A.java:7)?
                  UNSTABLE_TIMING (5.00 ms at stake)
                    The cause.
                    The evidence.
                    The cure.

                """);
    }

    @Test
    void aHistogramAccountsForFirstLaunches() throws IOException {
        assumeClock();
        Launch launch = add(cl.buffer(Type.INT, 64)).inGroupsOf(2);
        Launch once = launch.inGroupsOf(4).named("once");
        Report report = profile(() -> queue.enqueue(launch)
                .enqueue(launch)
                .enqueue(launch)
                .enqueue(once)
                .finish());
        assertThat(written(report, Exportable.Format.HTML))
                .contains(
                        "Shows 2 of 3 runs. Leaves out 1 first launch (",
                        "Shows 1 of 1 run, first launches only. Leaves out nothing.");
    }

    @Test
    void aConstraintDoesNotLendOneParameterTheEffectOfAnother() {
        // The largest tile only goes with the slow group, and is not itself to blame.
        Tuning tuning = tuning((tile, group) -> tile < 128 || group == 8, c -> c.get("group") == 8 ? 4e6 : 1e6);
        assertThat(tuning.toString().lines().skip(1))
                .startsWith("group matters most: changing it alone typically changes the time 4.00-fold.")
                .noneMatch(line -> line.contains("TILE matter") || line.contains("wrong TILE"));
    }

    @Test
    void parametersThatMatterAlikeAreNamedTogether() {
        Tuning tuning = tuning((_, _) -> true, c -> 1e6 * c.get("UNROLL") * (c.get("TILE") == 4 ? 2.05 : 1));
        assertThat(tuning.toString())
                .contains("TILE and UNROLL matter most", "2.00- to 2.05-fold", "The best is tied with");
    }

    @Test
    void noiseIsNotCalledAnEffect() {
        Tuning tuning = tuning(
                (_, _) -> true, c -> 1e6 + 100 * Math.floorMod(c.toString().hashCode(), 300));
        assertThat(tuning.toString()).contains("No parameter stands out").doesNotContain("matter");
    }

    @Test
    void parametersThatOnlyChangeTogetherAreNotToldApart() {
        Tuning tuning = tuning((tile, group) -> tile * group == 1024, c -> 1e6 * c.get("TILE"));
        assertThat(tuning.toString())
                .contains("TILE and group never changed alone")
                .doesNotContain("matter", "stands out");
    }

    @Test
    void theCsvOfATuningHasTheSameColumnsWhateverItsParameters() throws IOException {
        assertThat(written(tuning((_, _) -> true, _ -> 1e6), Exportable.Format.CSV))
                .startsWith("configuration,median (ns),samples\r\n\"TILE=4 UNROLL=1 group=8\",1000000.0,10\r\n");
    }
}
