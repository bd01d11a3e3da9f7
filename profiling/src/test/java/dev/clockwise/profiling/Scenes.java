package dev.clockwise.profiling;

import dev.clockwise.profiling.internal.export.Exporters;
import dev.clockwise.profiling.internal.export.ProfileDocument;
import dev.clockwise.profiling.model.Exportable;
import dev.clockwise.profiling.model.Finding;
import java.time.Duration;
import java.util.List;

/** Made-up runs for the tests of the page. */
final class Scenes {
    static final long MS = 1_000_000;
    static final String LONG_LABEL = "a very long label ".repeat(11).substring(0, 193) + " ending";

    private Scenes() {}

    static void run(Script script, String name, int queue, long start, long length) {
        script.run(Script.kernel(name), Script.queue(queue, 1), start, length, 1000, timing -> timing);
    }

    static void region(Script script, String name, long start, long end) {
        script.recording.regionEnded(name, Script.ORIGIN + start, Script.ORIGIN + end);
    }

    /** 100 ms, in which "blur" runs from 10 to 20, 40 to 50 and 70 to 80 ms, and "sharpen" for the 5 ms after each. */
    static Report filters() {
        Script script = new Script(false);
        for (long start = 10 * MS; start < 100 * MS; start += 30 * MS) {
            run(script, "blur", 1, start, 10 * MS);
            run(script, "sharpen", 1, start + 10 * MS, 5 * MS);
        }
        return script.report(100 * MS);
    }

    /** "kernel 1" to "kernel 200" take from 90 ns to 3.6 ms, and the last command has a label of 200 characters. */
    static Report manyKernels() {
        Script script = new Script(false);
        long now = MS;
        for (int round = 0; round < 3; round++) {
            for (int k = 1; k <= 200; k++) {
                long length = 90L * k * k + round;
                run(script, "kernel " + k, 1 + k % 2, now, length);
                now += length + 5000;
            }
        }
        run(script, LONG_LABEL, 1, now, 100 * MS);
        return script.report(now + 101 * MS);
    }

    /** 100 ms, with three kernels at once on one queue, inside regions that are three deep. */
    static Report overlapping() {
        Script script = new Script(false);
        run(script, "left", 1, 10 * MS, 40 * MS);
        run(script, "middle", 1, 20 * MS, 40 * MS);
        run(script, "right", 1, 30 * MS, 40 * MS);
        run(script, "after", 1, 80 * MS, 10 * MS);
        region(script, "tile", 30 * MS, 50 * MS);
        region(script, "pass", 5 * MS, 60 * MS);
        region(script, "pass", 60 * MS, 90 * MS);
        region(script, "frame", 5 * MS, 95 * MS);
        return script.report(100 * MS);
    }

    /** 2,000 launches of 10 µs, one straight after another, of which only some are timed. */
    static Report sampled() {
        Script script = new Script(true);
        for (int i = 0; i < 2000; i++) {
            run(script, "step", 1, MS + 10_000L * i, 10_000);
        }
        return script.report(25 * MS);
    }

    static Finding finding(List<String> commands, String site, Finding.Stretch stretch) {
        return new Finding(
                Finding.Kind.UNSTABLE_TIMING,
                "The cause.",
                "The evidence.",
                Duration.ofMillis(5),
                "The cure.",
                commands,
                site,
                stretch);
    }

    /** Returns the report with findings of the test's choosing in place of its own. */
    static Exportable with(Report report, Finding... findings) {
        return (out, format) -> Exporters.write(
                out, format, "report", report.profile(), () -> ProfileDocument.of(report.profile(), List.of(findings)));
    }
}
