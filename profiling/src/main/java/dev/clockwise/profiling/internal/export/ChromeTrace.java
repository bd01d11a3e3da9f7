package dev.clockwise.profiling.internal.export;

import dev.clockwise.profiling.model.Timeline;
import java.io.IOException;
import java.io.Writer;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import tools.jackson.core.JsonGenerator;

/** Writes a timeline in the Trace Event format: a process for the host and for each device, and an arrow for each command. */
final class ChromeTrace {
    private static final String HOST = "host";

    private final JsonGenerator json;
    private final Map<String, Integer> processes = new HashMap<>();
    private final Map<List<String>, Track> tracks = new HashMap<>();
    // Slices of one track must nest, so commands that overlap on a queue go on further tracks.
    private final Map<List<String>, List<Long>> busyUntil = new HashMap<>();

    private record Track(int process, int thread) {}

    private ChromeTrace(JsonGenerator json) {
        this.json = json;
    }

    static void write(Writer out, Timeline timeline) throws IOException {
        try (JsonGenerator json = Json.MAPPER.createGenerator(out)) {
            json.writeStartObject();
            json.writeStringProperty("displayTimeUnit", "ns");
            json.writeArrayPropertyStart("traceEvents");
            new ChromeTrace(json).events(timeline);
            json.writeEndArray();
            json.writeEndObject();
        }
    }

    private void events(Timeline timeline) throws IOException {
        for (Timeline.HostCall call : timeline.host()) {
            slice(track(HOST, call.thread()), call.name(), call.activity(), call.start(), call.end());
        }
        int id = 0;
        for (Timeline.Run run : timeline.commands().stream()
                .sorted(Comparator.comparingLong(Timeline.Run::start))
                .toList()) {
            Track queue = freeTrack(run);
            slice(queue, run.name(), run.first() ? "first launch" : run.kind().name(), run.start(), run.end());
            id++;
            arrow("s", id, track(HOST, run.thread()), Math.min(run.enqueued(), run.start()));
            arrow("f", id, queue, run.start());
        }
    }

    private Track freeTrack(Timeline.Run run) throws IOException {
        List<Long> ends = busyUntil.computeIfAbsent(List.of(run.device(), run.queue()), key -> new ArrayList<>());
        int lane = 0;
        while (lane < ends.size() && ends.get(lane) > run.start()) {
            lane++;
        }
        if (lane == ends.size()) {
            ends.add(run.end());
        } else {
            ends.set(lane, run.end());
        }
        return track(run.device(), lane == 0 ? run.queue() : run.queue() + " +" + lane);
    }

    private Track track(String process, String thread) throws IOException {
        List<String> key = List.of(process, thread);
        Track track = tracks.get(key);
        if (track == null) {
            track = new Track(processes.computeIfAbsent(process, name -> processes.size() + 1), tracks.size() + 1);
            tracks.put(key, track);
            label(track, "process_name", process);
            label(track, "thread_name", thread);
        }
        return track;
    }

    private void label(Track track, String what, String name) throws IOException {
        begin("M", track, what, "__metadata", 0);
        json.writeObjectPropertyStart("args");
        json.writeStringProperty("name", name);
        json.writeEndObject();
        json.writeEndObject();
    }

    private void slice(Track track, String name, String category, long start, long end) throws IOException {
        begin("X", track, name, category, start);
        json.writeNumberProperty("dur", BigDecimal.valueOf(end - start, 3));
        json.writeEndObject();
    }

    private void arrow(String phase, int id, Track track, long time) throws IOException {
        begin(phase, track, "enqueue", "enqueue", time);
        json.writeNumberProperty("id", id);
        json.writeStringProperty("bp", "e");
        json.writeEndObject();
    }

    private void begin(String phase, Track track, String name, String category, long nanos) throws IOException {
        json.writeStartObject();
        json.writeStringProperty("ph", phase);
        json.writeStringProperty("name", name);
        json.writeStringProperty("cat", category);
        json.writeNumberProperty("pid", track.process);
        json.writeNumberProperty("tid", track.thread);
        json.writeNumberProperty("ts", BigDecimal.valueOf(nanos, 3));
    }
}
