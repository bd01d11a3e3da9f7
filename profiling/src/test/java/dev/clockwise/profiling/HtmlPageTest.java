package dev.clockwise.profiling;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.clockwise.profiling.model.Exportable;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Opens the page in Chromium, which must be on the PATH. Runs with {@code -Pfull}. */
@Tag("full")
class HtmlPageTest {
    private static final String PROBE = """
            <script>
            addEventListener("load", () => {
              const facts = [];
              const texts = selector => [...document.querySelectorAll(selector)].map(node => node.textContent);
              const names = () => [...document.querySelector("tbody").rows].map(row => row.cells[0].textContent.slice(0, 4)).join();
              const click = label => [...document.querySelectorAll("button")].find(b => b.textContent === label).click();
              const canvas = document.querySelector("canvas");
              facts.push("sections " + texts("h2").slice(0, 4), "finding " + texts(".finding header span")[0]);
              facts.push("images " + document.images.length, "requests " + performance.getEntriesByType("resource").length);
              facts.push("label " + texts("td").some(text => text.includes("</scr" + "ipt><img")), "bars " + (texts("rect").length > 0));
              click("count"); facts.push("most first " + names());
              click("count"); facts.push("least first " + names());
              click("Show all");
              const all = canvas.dataset.span;
              facts.push("painted " + canvas.getContext("2d").getImageData(0, 36, canvas.width, 20).data.some(v => v > 0));
              click("Zoom in"); facts.push("zoom " + all / canvas.dataset.span);
              canvas.dispatchEvent(new WheelEvent("wheel", {deltaY: -1, clientX: 100}));
              facts.push("wheel " + (all / canvas.dataset.span).toFixed(1));
              document.documentElement.replaceChildren(facts.join("; "));
            });
            </script>""";

    @Test
    void showsFindingsFirstSortsZoomsAndKeepsLabelsAsText(@TempDir Path folder) throws Exception {
        Script script = new Script(false);
        for (int i = 1; i <= 30; i++) {
            script.run(
                    Script.kernel(i <= 9 ? "nine" : ExportTest.HOSTILE),
                    Script.queue(1, 1),
                    i * 10_000_000L,
                    i % 2 == 0 ? 9_000_000 : 1_000_000,
                    1000,
                    t -> t);
        }
        StringWriter html = new StringWriter();
        script.report(310_000_000).write(html, Exportable.Format.HTML);
        Path page = Files.writeString(folder.resolve("page.html"), html + PROBE);

        List<String> command = new ArrayList<>(List.of(
                "chromium",
                "--headless",
                "--disable-gpu",
                "--disable-quic",
                "--no-first-run",
                "--disable-sync",
                "--disable-background-networking",
                "--disable-component-update",
                "--user-data-dir=" + folder.resolve("browser"),
                "--dump-dom",
                page.toUri().toString()));
        if (System.getProperty("user.name").equals("root")) {
            command.add("--no-sandbox");
        }
        Process browser = new ProcessBuilder(command)
                .redirectError(ProcessBuilder.Redirect.DISCARD)
                .start();
        String facts = new String(browser.getInputStream().readAllBytes(), UTF_8);
        assertThat(browser.waitFor()).isZero();
        assertThat(facts)
                .contains(
                        "sections Findings,Where the time went,Timeline,Commands; finding UNSTABLE_TIMING; images 0; requests 0; label true;"
                                + " bars true; most first =1+1,nine; least first nine,=1+1; painted true; zoom 2; wheel 2.6");
    }
}
