package dev.clockwise.profiling.internal.export;

import dev.clockwise.profiling.model.DeviceUse;
import dev.clockwise.profiling.model.Profile;
import dev.clockwise.profiling.model.Timeline;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToIntFunction;
import java.util.stream.Collectors;
import java.util.stream.LongStream;

/** Packs a timeline for the page. A slice is four numbers: its subject, start, length, and 1 for a first launch. */
final class TimelineData {
    private record Track(String type, String name, String device) {}

    private final Map<Track, LongStream.Builder> tracks = new LinkedHashMap<>();

    private TimelineData() {}

    static Map<String, Object> of(Profile profile, ToIntFunction<Subject> index) {
        Timeline timeline = profile.timeline();
        TimelineData data = new TimelineData();
        for (Timeline.HostCall call : timeline.host()) {
            Track track = new Track(call.activity().equals(Subject.REGION) ? "regions" : "thread", call.thread(), "");
            int subject = index.applyAsInt(Subject.onHost(call.name(), call.activity()));
            data.add(track, subject, call.start(), call.end(), false);
        }
        for (Timeline.Run run : timeline.commands()) {
            Track track = new Track("queue", run.queue(), run.device());
            data.add(track, index.applyAsInt(Subject.of(run)), run.start(), run.end(), run.first());
        }
        // Commands and host calls have the same limit, so it is the longer list that reached it.
        int commandsOverCalls = timeline.commands().size() - timeline.host().size();
        return Map.of(
                "wall", profile.wallNanos(),
                "sampled", profile.sampled(),
                "commandsCut", timeline.omitted() > 0 && commandsOverCalls >= 0,
                "callsCut", timeline.omitted() > 0 && commandsOverCalls <= 0,
                "tracks", data.packed(profile.devices()));
    }

    private void add(Track track, int subject, long start, long end, boolean first) {
        tracks.computeIfAbsent(track, _ -> LongStream.builder())
                .add(subject)
                .add(start)
                .add(end - start)
                .add(first ? 1 : 0);
    }

    private List<?> packed(List<DeviceUse> devices) {
        Map<String, Long> clockErrors =
                devices.stream().collect(Collectors.toMap(DeviceUse::name, DeviceUse::clockErrorNanos, Math::max));
        return tracks.entrySet().stream()
                .map(track -> Map.of(
                        "type", track.getKey().type,
                        "name", track.getKey().name,
                        "device", track.getKey().device,
                        "clockError", clockErrors.getOrDefault(track.getKey().device, 0L),
                        "slices", track.getValue().build().toArray()))
                .toList();
    }
}
