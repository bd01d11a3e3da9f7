package dev.clockwise.profiling;

import static org.assertj.core.api.Assertions.assertThat;

import dev.clockwise.profiling.diff.ReportDiff;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;

class DiffPageTest extends InBrowser {
    private static final String NAME = "<b>k</b>";

    private static Report runsOf(long nanos) {
        Script script = new Script(false);
        for (int i = 0; i < 20; i++) {
            script.run(
                    Script.kernel(NAME),
                    Script.queue(1, 1),
                    1000 + 2L * i * nanos,
                    nanos,
                    100,
                    UnaryOperator.identity());
        }
        return script.report(41 * nanos);
    }

    @Test
    void showsEachSpeedUpWithItsIntervalAndNamesAsText() {
        open(ReportDiff.of(runsOf(4_000_000), runsOf(1_000_000)));
        assertThat(text(the(".note"))).startsWith("Faster: " + NAME);
        assertThat(text(the(".range.leads"))).contains(NAME, "4.000× (2.667× to 6.000×)");
        assertThat(text(the("table"))).contains(NAME, "FASTER");
    }
}
