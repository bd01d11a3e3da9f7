package dev.clockwise.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.clockwise.Buffer;
import dev.clockwise.Context;
import dev.clockwise.Program;
import dev.clockwise.Source;
import dev.clockwise.Type;
import dev.clockwise.samples.Convolution;
import dev.clockwise.support.ForkedJvm;
import dev.clockwise.trace.Units;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine;

/** What only a new JVM shows. Every library has built the program before, so the driver's own cache is warm. */
@CommandLine.Command(
        name = "fresh",
        description = "Time a repeated build, and start-up to the first result, in new JVMs.")
public final class FreshJvm implements Callable<Integer> {
    private static final int SIZE = 64;

    @CommandLine.Option(names = "--jvms", description = "JVMs for each library (${DEFAULT-VALUE}).")
    int jvms = 5;

    static String convolutionText() {
        try (InputStream in = requireNonNull(Convolution.class.getResourceAsStream("convolution.cl"))) {
            return "#define FILTER_WIDTH 3\n".concat(new String(in.readAllBytes(), UTF_8));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public Integer call() throws IOException, InterruptedException {
        String device;
        try (Context cl = Context.create()) {
            device = cl.device().name();
        }
        Bench.print("On %s%n%n| library | build | start-up to first result |%n|---|---:|---:|", device);
        for (Library library : Library.values()) {
            List<Double> builds = new ArrayList<>();
            List<Double> totals = new ArrayList<>();
            ForkedJvm.of(FreshJvm.class).run(library.name(), device).successfulOutput();
            for (int i = 0; i < jvms; i++) {
                String[] nanos = ForkedJvm.of(FreshJvm.class)
                        .run(library.name(), device)
                        .lastLine()
                        .split(" ", -1);
                builds.add(Double.valueOf(nanos[0]));
                totals.add(Double.valueOf(nanos[1]));
            }
            Bench.print(
                    "| %s | %s | %s |", library, Units.nanos(Bench.median(builds)), Units.nanos(Bench.median(totals)));
        }
        return 0;
    }

    /** Convolves once, and prints the nanoseconds of the build and of everything. */
    public static void main(String[] arguments) {
        Convolution work = new Convolution(SIZE);
        String source = convolutionText();
        Library library = Library.valueOf(arguments[0]);
        long start = System.nanoTime();
        long[] times = library == Library.CLOCKWISE
                ? withClockwise(work, source)
                : withPeer(library.bind(arguments[1]), work, source);
        System.out.println(times[0] + " " + (times[1] - start));
    }

    private static long[] withClockwise(Convolution work, String source) {
        try (Context cl = Context.create()) {
            long start = System.nanoTime();
            Program program = cl.build(Source.of(source));
            long built = System.nanoTime();
            Buffer<float[]> out = cl.buffer(Type.FLOAT, SIZE * SIZE);
            float[] result = cl.queue()
                    .enqueue(
                            work.launch(program.kernel("convolve"), cl.buffer(work.image), cl.buffer(work.filter), out))
                    .read(out);
            return checked(work, result, built - start);
        }
    }

    private static <H> long[] withPeer(Binding<H> cl, Convolution work, String source) {
        H queue = cl.queue();
        long start = System.nanoTime();
        H program = cl.program(source);
        long built = System.nanoTime();
        H kernel = cl.kernel(program, "convolve");
        Binding.Host<H> result = cl.host(new float[SIZE * SIZE]);
        H out = result.newBuffer();
        cl.setBuffer(kernel, 0, cl.host(work.image).newBuffer());
        cl.setBuffer(kernel, 1, cl.host(work.filter).newBuffer());
        cl.setBuffer(kernel, 2, out);
        cl.launcher(queue, kernel, new long[] {SIZE, SIZE}, new long[] {16, 16}).launch(Binding.NONE, Binding.NONE);
        result.read(queue, out);
        return checked(work, result.toArray(), built - start);
    }

    private static long[] checked(Convolution work, float[] result, long buildNanos) {
        long end = System.nanoTime();
        work.check(result);
        return new long[] {buildNanos, end};
    }
}
