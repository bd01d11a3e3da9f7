package dev.clockwise.samples;

import dev.clockwise.Context;
import dev.clockwise.profiling.Report;
import dev.clockwise.trace.Units;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import picocli.CommandLine;

@CommandLine.Command(
        name = "pipeline",
        description = "Overlap the uploads, kernels and downloads of a stream of 64 MB frames.")
final class Pipeline extends Sample {
    private static final int FRAMES = 9;

    @Override
    Report run() {
        Convolution work = new Convolution(small ? 64 : 4096);
        List<float[]> frames = Collections.nCopies(FRAMES, work.image);
        List<float[]> results = Stream.generate(() -> new float[work.size * work.size])
                .limit(FRAMES)
                .toList();
        try (Context cl = Context.create()) {
            stream(cl, work, 1, frames, results);
            return stream(cl, work, 3, frames, results);
        }
    }

    private Report stream(Context cl, Convolution work, int queues, List<float[]> frames, List<float[]> results) {
        FrameStream stream = new FrameStream(cl, work, queues);
        stream.process(frames, results);
        results.forEach(result -> Arrays.fill(result, 0));
        Report report = profile(() -> stream.process(frames, results), cl);
        results.forEach(work::check);
        heading(queues == 1 ? "One queue" : queues + " queues");
        say(Units.time(report.wallTime().dividedBy(FRAMES)) + " a frame; every frame matches Java's result.");
        report.overlaps().forEach(pair -> say(pair + "."));
        sayFindings(report);
        return report;
    }
}
