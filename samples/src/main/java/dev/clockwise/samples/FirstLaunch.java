package dev.clockwise.samples;

import dev.clockwise.Buffer;
import dev.clockwise.Context;
import dev.clockwise.HostBuffer;
import dev.clockwise.Launch;
import dev.clockwise.Program;
import dev.clockwise.Queue;
import dev.clockwise.Source;
import dev.clockwise.Type;
import dev.clockwise.profiling.Profiler;
import dev.clockwise.profiling.Report;
import dev.clockwise.profiling.model.CommandStats;
import dev.clockwise.profiling.model.Spent;
import dev.clockwise.profiling.model.ThreadAccount;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.IntStream;
import picocli.CommandLine;

@CommandLine.Command(name = "first-launch", description = "Seconds on the host for a fraction of that in the kernel.")
final class FirstLaunch extends Sample {
    private static final String KERNELS = """
            kernel void blend(global const float* a, global const float* b, global const float* c, global float* out) {
                size_t i = get_global_id(0);
                out[i] = a[6 * i] * b[3 * i] + c[9 * i] * SCALE;
            }
            kernel void lift(global const float* a, global const float* b, global const float* c, global float* out) {
                size_t i = get_global_id(0);
                out[i] = sqrt(a[6 * i + 5]) + b[3 * i + 2] * c[9 * i + 8] * SCALE;
            }""";

    @Override
    Report run() {
        int items = small ? 640 : 5_000_000;
        // A new constant each time, so that no driver has these kernels in its cache.
        float scale = 1 + ThreadLocalRandom.current().nextFloat();
        float[] values = Data.random(items, 1);
        try (Context cl = Context.create();
                Profiler profiler = Profiler.attach(cl)) {
            Queue queue = cl.queue();
            Program program = cl.build(Source.of(KERNELS).define("SCALE", scale).uncached());
            Buffer<float[]> out = filled(cl, values, 1);
            Object[] arguments = {filled(cl, values, 6), filled(cl, values, 3), filled(cl, values, 9), out};
            Launch blend = program.kernel("blend").with(arguments).over(items).inGroupsOf(64);
            Launch lift = program.kernel("lift").with(arguments).over(items).inGroupsOf(64);

            heading("The host's clock beside the event, and where the difference went");
            Report cold = launches(cl, blend, blend, lift, lift);
            float[] lifted = queue.read(out);

            heading("The table that a vendor's profiler gives: it shows the waits, but not why");
            row("function", "count", "total", "avg", "max", "min");
            profiler.report().calls().stream()
                    .limit(8)
                    .forEach(call -> row(
                            call.name(),
                            call.count(),
                            call.total(),
                            call.mean(),
                            Duration.ofNanos(call.maxNanos()),
                            Duration.ofNanos(call.minNanos())));

            heading("What the profiler finds in those four launches");
            sayFindings(cold);

            heading("The cure: the same launches, now that each has run once");
            sayFindings(launches(cl, lift, lift, blend, blend));
            float[] blended = queue.read(out);
            for (int i = 0; i < items; i++) {
                Data.check(
                        "blend", i, blended[i], at(values, 6L * i) * at(values, 3L * i) + at(values, 9L * i) * scale);
                Data.check(
                        "lift",
                        i,
                        lifted[i],
                        Math.sqrt(at(values, 6L * i + 5)) + at(values, 3L * i + 2) * at(values, 9L * i + 8) * scale);
            }
            say("Both results match Java's.");
            return profiler.report();
        }
    }

    private static Buffer<float[]> filled(Context cl, float[] values, int times) {
        Buffer<float[]> buffer = cl.buffer(Type.FLOAT, (long) times * values.length);
        try (HostBuffer<float[]> mapped = cl.queue().map(buffer)) {
            IntStream.range(0, times).forEach(copy -> mapped.put((long) copy * values.length, values));
        }
        return buffer;
    }

    private static float at(float[] values, long index) {
        return values[(int) (index % values.length)];
    }

    /** Profiles each launch by itself, and returns the reports together. */
    private Report launches(Context cl, Launch... launches) {
        row("launch", "host clock", "event", "preparation", "earlier work", "latency", "unexplained");
        List<Report> reports = Arrays.stream(launches)
                .map(launch -> profile(() -> cl.queue().enqueue(launch).finish(), cl))
                .toList();
        for (int i = 0; i < launches.length; i++) {
            ThreadAccount host = reports.get(i).threads().get(0);
            CommandStats kernel = reports.get(i).command(launches[i].name());
            row(
                    kernel.name() + (kernel.first().count() > 0 ? ", first" : ", again"),
                    host.insideClockwise(),
                    kernel.execution().total(),
                    host.time(Spent.FIRST_LAUNCH),
                    host.time(Spent.WAITING_FOR_TRANSFERS).plus(host.time(Spent.ALLOCATING)),
                    host.time(Spent.ENQUEUEING)
                            .plus(host.time(Spent.START_LATENCY))
                            .plus(host.time(Spent.WAKING_UP)),
                    host.time(Spent.UNEXPLAINED));
        }
        return reports.stream().reduce(Report::plus).orElseThrow();
    }
}
