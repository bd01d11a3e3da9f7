package dev.clockwise.samples;

import dev.clockwise.Argument;
import dev.clockwise.Buffer;
import dev.clockwise.Context;
import dev.clockwise.Image;
import dev.clockwise.ImageFormat;
import dev.clockwise.ImageShape;
import dev.clockwise.Invocation;
import dev.clockwise.Kernel;
import dev.clockwise.Launch;
import dev.clockwise.Program;
import dev.clockwise.Queue;
import dev.clockwise.Sampler;
import dev.clockwise.Source;
import dev.clockwise.Type;
import dev.clockwise.profiling.Report;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import picocli.CommandLine;

@CommandLine.Command(name = "blocking-read", description = "A 300 x 300 copy that seems to take seconds.")
final class BlockingRead extends Sample {
    private static final int LEVELS = 3;

    private record Level(
            int size,
            Buffer<float[]> before,
            Buffer<float[]> after,
            Image<float[]> beforeImage,
            Image<float[]> afterImage,
            Buffer<float[]> flow) {}

    @Override
    Report run() {
        Flow scene = new Flow(small ? 32 : 300);
        try (Context cl = Context.create()) {
            Program program = cl.build(Source.resource(BlockingRead.class, "optical-flow.cl"));
            Kernel track = program.kernel("track");
            List<Level> pyramid = pyramid(cl, program.kernel("halve"), scene);

            heading("By the host's clock, the kernels take no time and the reads take it all");
            Report slow = profile(() -> throughTheHost(cl.queue(), track, pyramid, scene), cl);

            heading("By the device's");
            row("command", "count", "execution", "host blocked");
            slow.commands()
                    .forEach(row -> row(
                            row.name(), row.count(), row.execution().total(), Duration.ofNanos(row.blockedNanos())));

            heading("What the profiler finds");
            sayFindings(slow);

            heading("The cures, beside sequential Java");
            row("as it was", slow.wallTime());
            row("copies on the device", hostTime(() -> onTheDevice(cl.queue(), track, pyramid, scene, false)));
            onTheDevice(cl.queue(), track, pyramid, scene, true);
            row("and a work-item for each pixel", hostTime(() -> onTheDevice(cl.queue(), track, pyramid, scene, true)));
            row("sequential Java", hostTime(() -> scene.check(scene.track(LEVELS))));
            say("Each recovers the shift of " + Flow.SHIFT_X + ", " + Flow.SHIFT_Y + " pixels.");
            return slow;
        }
    }

    /** Returns the levels, the coarsest first. */
    private static List<Level> pyramid(Context cl, Kernel halve, Flow scene) {
        Deque<Level> levels = new ArrayDeque<>();
        for (int size = scene.size; levels.size() < LEVELS; size /= 2) {
            Level finer = levels.peekFirst();
            Level level = new Level(
                    size,
                    finer == null ? cl.buffer(scene.before) : cl.buffer(Type.FLOAT, (long) size * size),
                    finer == null ? cl.buffer(scene.after) : cl.buffer(Type.FLOAT, (long) size * size),
                    cl.image(ImageFormat.R_FLOAT, ImageShape.of(size, size)),
                    cl.image(ImageFormat.R_FLOAT, ImageShape.of(size, size)),
                    cl.buffer(Type.FLOAT2, (long) size * size));
            if (finer != null) {
                cl.queue()
                        .enqueue(halve.with(finer.before, finer.size, level.before)
                                .over(size, size));
                cl.queue()
                        .enqueue(
                                halve.with(finer.after, finer.size, level.after).over(size, size))
                        .finish();
            }
            levels.addFirst(level);
        }
        return List.copyOf(levels);
    }

    private static Invocation tracking(Kernel track, List<Level> pyramid, int index) {
        Level level = pyramid.get(index);
        Level coarse = pyramid.get(Math.max(0, index - 1));
        return track.with(
                level.beforeImage,
                level.afterImage,
                Sampler.LINEAR,
                index == 0 ? Argument.NULL_BUFFER : coarse.flow,
                level.flow,
                level.size,
                level.size,
                coarse.size,
                coarse.size,
                Flow.RADIUS,
                Flow.ITERATIONS,
                Flow.LEAST_DETERMINANT,
                index > 0);
    }

    private void throughTheHost(Queue queue, Kernel track, List<Level> pyramid, Flow scene) {
        row("level", "reads", "kernel");
        for (int i = 0; i < LEVELS; i++) {
            Level level = pyramid.get(i);
            Launch launch = tracking(track, pyramid, i).over(1);
            Duration reads = hostTime(() -> queue.write(level.beforeImage, queue.read(level.before))
                    .write(level.afterImage, queue.read(level.after)));
            row(
                    level.size + " x " + level.size,
                    reads,
                    hostTime(() -> queue.enqueue(launch).flush()));
        }
        row("the result", hostTime(() -> scene.check(queue.read(pyramid.get(LEVELS - 1).flow))));
    }

    private static void onTheDevice(Queue queue, Kernel track, List<Level> pyramid, Flow scene, boolean parallel) {
        for (int i = 0; i < LEVELS; i++) {
            Level level = pyramid.get(i);
            queue.enqueue(level.flow.fill(0))
                    .enqueue(level.before.copyTo(level.beforeImage))
                    .enqueue(level.after.copyTo(level.afterImage));
            queue.enqueue(
                    parallel
                            ? tracking(track, pyramid, i)
                                    .over(level.flow.length())
                                    .named("track, parallel")
                            : tracking(track, pyramid, i).over(1));
        }
        scene.check(queue.finish().read(pyramid.get(LEVELS - 1).flow));
    }
}
