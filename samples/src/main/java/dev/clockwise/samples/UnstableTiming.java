package dev.clockwise.samples;

import dev.clockwise.Argument;
import dev.clockwise.Buffer;
import dev.clockwise.Context;
import dev.clockwise.Kernel;
import dev.clockwise.Launch;
import dev.clockwise.Program;
import dev.clockwise.Type;
import dev.clockwise.profiling.benchmark.Measurement;
import dev.clockwise.profiling.benchmark.Ranking;
import dev.clockwise.profiling.model.Stats;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import picocli.CommandLine;

@CommandLine.Command(name = "unstable-timing", description = "The same kernel reads 0.06 ms, then 0.3 ms.")
final class UnstableTiming extends Sample {
    private static final int JVMS = 3;

    @Override
    Ranking run() throws IOException, InterruptedException {
        try (Context cl = Context.create()) {
            Convolution work = new Convolution(small ? 64 : MeasureOnce.size(cl.device()));
            Program program = cl.build(Convolution.source());
            Buffer<float[]> in = cl.buffer(work.image);
            Buffer<float[]> filter = cl.buffer(work.filter);
            Buffer<float[]> out = cl.buffer(Type.FLOAT, (long) work.size * work.size);
            Launch plain = work.launch(program.kernel("convolve"), in, filter, out);

            heading("Ten launches, the naive way");
            row("", "min", "avg", "max");
            tenLaunches(cl, plain, "at start-up", 0);
            tenLaunches(cl, plain, "again", 0);
            tenLaunches(cl, plain, "each after 20 ms of idling", 20);
            work.check(cl.queue().read(out));

            heading("A measurement that repeats");
            say(benchmark(cl.queue()).items(out.length()).measure(plain));

            heading("The same in " + JVMS + " new JVMs, combined");
            List<Measurement> separate = new ArrayList<>();
            for (int i = 1; i <= JVMS; i++) {
                separate.add(MeasureOnce.inNewJvm(small));
                row("JVM " + i, separate.get(i - 1).median());
            }
            say(Measurement.combine(separate));

            heading("Three implementations, ranked");
            Kernel tiledKernel = program.kernel("convolveTiled");
            int side = Convolution.groupSide(tiledKernel);
            int span = side + Convolution.FILTER_WIDTH - 1;
            Launch quads = program.kernel("convolve4")
                    .with(in, filter, out)
                    .over(work.size / 4, work.size)
                    .inGroupsOf(side, side);
            Launch tiled = tiledKernel
                    .with(in, filter, out, Argument.local(Type.FLOAT, (long) span * span))
                    .over(work.size, work.size)
                    .inGroupsOf(side, side);
            Ranking ranking = benchmark(cl.queue()).checking(out, 1e-5).rank(plain, quads, tiled);
            say(ranking);

            for (int size : small ? new int[] {16} : new int[] {1024, 4096}) {
                heading("RGB to YUV and a DCT at " + size + " x " + size + ", transfers included, by three clocks");
                new ThreeClocks(cl, size).compare().forEach(this::row);
            }
            return ranking;
        }
    }

    private void tenLaunches(Context cl, Launch launch, String label, int idleMillis) {
        Stats times = profile(
                        () -> IntStream.range(0, 10).forEach(i -> {
                            LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(idleMillis));
                            cl.queue().enqueue(launch).finish();
                        }),
                        cl)
                .command(launch.name())
                .execution();
        row(label, times.min(), times.mean(), times.max());
    }
}
