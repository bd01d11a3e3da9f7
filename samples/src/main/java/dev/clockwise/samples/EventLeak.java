package dev.clockwise.samples;

import dev.clockwise.Buffer;
import dev.clockwise.Context;
import dev.clockwise.Kernel;
import dev.clockwise.Launch;
import dev.clockwise.Program;
import dev.clockwise.Queue;
import dev.clockwise.Type;
import dev.clockwise.profiling.Profiler;
import dev.clockwise.profiling.Report;
import dev.clockwise.profiling.model.Stats;
import dev.clockwise.support.ProcessMemory;
import dev.clockwise.trace.ResourceKind;
import dev.clockwise.trace.Units;
import java.io.IOException;
import java.time.Duration;
import java.util.function.Supplier;
import picocli.CommandLine;

@CommandLine.Command(name = "event-leak", description = "A loop that gets slower each time it is called.")
final class EventLeak extends Sample {
    static final int WARM_UP_LAUNCHES = 10;

    private static final int ROUNDS = 5;
    private static final double SLOWER = 1.15;

    /** One round of launches, by either library. */
    record Round(Duration wall, Duration min, Duration max, Duration mean, long liveEvents) {}

    @Override
    Report run() throws IOException {
        Convolution work = new Convolution(small ? 64 : 512);
        int launches = small ? 3 : 1000;
        try (Context cl = Context.create();
                Profiler profiler = Profiler.attach(cl)) {
            Program program = cl.build(Convolution.source());
            Kernel convolve = program.kernel("convolve");

            heading("Raw JOCL: an event for each launch, and none released");
            try (LeakingLoop leaking = new LeakingLoop(cl, program, work, Convolution.groupSide(convolve))) {
                leaking.round(WARM_UP_LAUNCHES);
                rounds(() -> leaking.round(launches));
            }

            heading("Clockwise: the same loop, and nothing released by hand");
            round(cl, work, convolve, WARM_UP_LAUNCHES, true);
            Report report = profile(() -> rounds(() -> round(cl, work, convolve, launches, true)), cl);
            say("Every round's result matches the convolution in Java.");

            heading("What the profiler finds");
            sayFindings(report);

            heading("The cure for the waiting: one finish for all launches");
            rounds(() -> round(cl, work, convolve, launches, false));
            return profiler.report();
        }
    }

    private static Round round(Context cl, Convolution work, Kernel convolve, int launches, boolean finishEach) {
        Queue queue = cl.queue();
        long start = System.nanoTime();
        try (Profiler profiler = Profiler.options().timelineLimit(0).attach(cl);
                Buffer<float[]> in = cl.buffer(work.image);
                Buffer<float[]> filter = cl.buffer(work.filter);
                Buffer<float[]> out = cl.buffer(Type.FLOAT, (long) work.size * work.size)) {
            Launch launch = work.launch(convolve, in, filter, out);
            for (int i = 0; i < launches; i++) {
                queue.submit(launch);
                if (finishEach) {
                    queue.finish();
                }
            }
            float[] result = queue.finish().read(out);
            Duration wall = Duration.ofNanos(System.nanoTime() - start);
            work.check(result);
            Stats kernel = profiler.report().command("convolve").execution();
            return new Round(
                    wall,
                    kernel.min(),
                    kernel.max(),
                    kernel.mean(),
                    cl.resources().handles(ResourceKind.EVENT));
        }
    }

    private void rounds(Supplier<Round> next) {
        row("round", "wall", "kernel min", "max", "avg", "live events", "process");
        double[] walls = new double[ROUNDS];
        for (int i = 0; i < ROUNDS; i++) {
            Round round = next.get();
            walls[i] = (double) round.wall.toNanos();
            row(
                    i + 1,
                    round.wall,
                    round.min,
                    round.max,
                    round.mean,
                    round.liveEvents,
                    ProcessMemory.resident().stream()
                            .mapToObj(Units::bytes)
                            .findAny()
                            .orElse("unknown"));
        }
        boolean slows = Math.min(walls[3], walls[4]) > SLOWER * Math.max(walls[0], walls[1]);
        say(slows ? "The later rounds are slower." : "The rounds do not get slower on this driver.");
    }
}
