package dev.clockwise.profiling;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.clockwise.Buffer;
import dev.clockwise.Context;
import dev.clockwise.Launch;
import dev.clockwise.Type;
import dev.clockwise.profiling.model.Exportable;
import dev.clockwise.profiling.model.Timeline;
import dev.clockwise.support.ForkedJvm;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordingFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.ObjectMapper;

class ExportTest extends Workbench {
    static final String HOSTILE = "=1+1,\"größe\"\n</script><img src=x onerror=\"document.title='owned'\">\u001b[2J";

    @TempDir
    Path folder;

    private Report report() {
        Buffer<int[]> values = cl.buffer(Type.INT, 1000);
        Launch launch = add(values);
        return profile(() -> queue.enqueue(launch)
                .enqueue(launch)
                .enqueue(launch.named(HOSTILE))
                .read(values));
    }

    private Path written(Exportable what, String name) throws IOException {
        what.write(folder.resolve(name));
        return folder.resolve(name);
    }

    @Test
    void textIsAlignedAndReadable() {
        String text = report().toString();
        List<String> table = text.lines()
                .dropWhile(line -> !line.equals("Commands"))
                .skip(1)
                .takeWhile(line -> !line.isEmpty())
                .toList();
        int countEnds = table.get(0).indexOf("count") + "count".length();
        assertThat(table.stream().skip(1).map(line -> line.substring(countEnds - 2, countEnds + 1)))
                .containsExactlyInAnyOrder(" 2 ", " 1 ", " 1 ");
        assertThat(text).containsPattern("\\d [nµm]?s").doesNotContain("PT0", "\u001b");
    }

    @Test
    void jsonReadsBackWholeAndMerges() throws IOException {
        assumeClock();
        Report report = report();
        Report read = Report.read(written(report, "new folder/r.json"));
        Report twice = read.plus(report);

        assertThat(read.profile()).isEqualTo(report.profile());
        assertThat(twice.command("add").execution().count()).isEqualTo(4);
        assertThat(twice.threads().get(0).wall())
                .isEqualTo(twice.wallTime())
                .isEqualTo(report.wallTime().multipliedBy(2));
        assertThat(twice.profile().timeline().commands())
                .hasSize(8)
                .map(Timeline.Run::start)
                .isSorted();
    }

    @Test
    void aDamagedOrNewerFileGetsAClearError() throws IOException {
        Path file = written(report(), "r.json");
        String json = Files.readString(file);
        Map<String, String> damage = Map.of(
                json.substring(0, json.length() / 2),
                "is damaged",
                json.replace("\"version\":2", "\"version\":3"),
                "version 3",
                json.replace("\"wallNanos\"", "\"wall\""),
                "wallNanos",
                json.replaceFirst("\"steady\":\\{\"count\":", "$0-7"),
                "do not agree",
                json.replaceFirst("\"name\":\"add\"", "\"name\":null"),
                "name",
                json.replace("clockwise-report", "clockwise-ranking"),
                "but a clockwise-ranking",
                json + json,
                "more follows its end",
                json.replace("\"version\":2,", ""),
                "no format version",
                "",
                "not a Clockwise report",
                "<html>",
                "not JSON");
        for (Map.Entry<String, String> each : damage.entrySet()) {
            Files.writeString(file, each.getKey());
            assertThatExceptionOfType(IOException.class)
                    .isThrownBy(() -> Report.read(file))
                    .withMessageContainingAll("r.json", each.getValue());
        }
    }

    @Test
    void aFileAsAnEditorSavesItReadsTheSame() throws IOException {
        Report report = report();
        JsonNode json = new ObjectMapper().readTree(written(report, "r.json").toFile());
        String sorted = "\uFEFF{\"data\":" + json.get("data").toPrettyString().replace("\n", "\r\n")
                + ",\"format\":\"clockwise-report\",\"version\":2}";
        assertThat(Report.read(Files.writeString(folder.resolve("edited.json"), sorted))
                        .profile())
                .isEqualTo(report.profile());
    }

    @Test
    void csvKeepsLabelsAsText() throws IOException {
        assumeClock();
        Report report = report();
        assertThat(Files.readString(written(report, "r.csv")))
                .startsWith("command,queue,device,count,timed,failed,bad stamps,total (ns),")
                .contains(
                        "\r\n\"'" + HOSTILE.replace("\"", "\"\"") + "\",\"default queue\"",
                        ",2,,,," + report.command("add").totalNanos() + ",");
    }

    @Test
    void theTraceHasThreadsQueuesAndArrows() throws IOException {
        assumeClock();
        JsonNode events = new ObjectMapper()
                .readTree(written(report(), "r.trace.json").toFile())
                .get("traceEvents");
        Map<String, List<JsonNode>> byPhase = events.valueStream()
                .collect(Collectors.groupingBy(event -> event.get("ph").asString()));

        assertThat(byPhase.get("M"))
                .map(event -> event.at("/args/name").asString())
                .contains("host", Thread.currentThread().getName(), "default queue");
        assertThat(byPhase.get("X")).map(event -> event.get("name").asString()).contains(HOSTILE, "add", "read");
        assertThat(byPhase.get("s")).hasSize(4).zipSatisfy(byPhase.get("f"), (from, to) -> {
            assertThat(to.get("id")).isEqualTo(from.get("id"));
            assertThat(to.get("pid")).isNotEqualTo(from.get("pid"));
            assertThat(to.get("ts").asDouble())
                    .isGreaterThanOrEqualTo(from.get("ts").asDouble());
        });
    }

    @Test
    void aFailedWriteLeavesTheOldFile() throws IOException {
        Path file = Files.writeString(folder.resolve("r.txt"), "old");
        Exportable broken = (out, format) -> {
            out.write("half");
            throw new IOException("disk full");
        };
        assertThatExceptionOfType(IOException.class).isThrownBy(() -> broken.write(file));
        assertThat(file).hasContent("old");
        assertThat(folder.toFile().list()).containsExactly("r.txt");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> broken.write(folder.resolve("r.pdf")))
                .withMessageContaining(".html");
    }

    @Test
    void flightRecorderGetsEachCommand() throws IOException {
        Report report;
        try (jdk.jfr.Recording recording = new jdk.jfr.Recording()) {
            recording.start();
            report = report();
            recording.dump(folder.resolve("r.jfr"));
        }
        Map<String, List<RecordedEvent>> events = RecordingFile.readAllEvents(folder.resolve("r.jfr")).stream()
                .collect(Collectors.groupingBy(event -> event.getEventType().getName()));
        assertThat(events.get("dev.clockwise.Command"))
                .map(event -> event.getString("name"))
                .containsExactly("add", "add", HOSTILE, "read");
        assertThat(events.get("dev.clockwise.Command").get(3).getDuration("execution"))
                .isEqualTo(report.command("read").execution().total());
        assertThat(events.get("dev.clockwise.Call"))
                .map(event -> event.getString("activity"))
                .containsExactly("TRANSFER");
    }

    /** Knows nothing of profiling, and leaves its second context open. */
    static final class Unchanged {
        public static void main(String[] arguments) {
            try (Context first = Context.create()) {
                first.queue().enqueue(first.buffer(Type.INT, 1).fill(1));
            }
            Context second = Context.create();
            second.queue().enqueue(second.buffer(Type.INT, 1).fill(1)).finish();
        }
    }

    @Test
    void aPropertyProfilesAnUnchangedApplication() throws Exception {
        ForkedJvm.Running jvm = ForkedJvm.of(Unchanged.class)
                .options("-Dclockwise.profile=" + folder.resolve("run-%p.json"))
                .start();
        jvm.result().successfulOutput();
        assertThat(Report.read(folder.resolve("run-" + jvm.process().pid() + ".json"))
                        .command("fill")
                        .count())
                .isEqualTo(2);
        assertThat(ForkedJvm.of(Unchanged.class)
                        .options("-Dclockwise.profile=report.pdf")
                        .run()
                        .output())
                .contains("Cannot tell a format");
    }
}
