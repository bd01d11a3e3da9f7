package dev.clockwise.samples;

import static java.util.Objects.requireNonNull;

import dev.clockwise.Buffer;
import dev.clockwise.Command;
import dev.clockwise.Context;
import dev.clockwise.Event;
import dev.clockwise.Program;
import dev.clockwise.Queue;
import dev.clockwise.Source;
import dev.clockwise.Type;
import dev.clockwise.profiling.Profiler;
import dev.clockwise.profiling.Report;
import dev.clockwise.profiling.model.Spent;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;

/** Times one upload, two kernels and two downloads by events, by markers around them, and by the host's clock. */
final class ThreeClocks {
    private static final int BLOCK = 8;

    private final Context cl;
    private final int size;
    private final byte[] rgb;
    private final float[] basis = new float[BLOCK * BLOCK];

    ThreeClocks(Context cl, int size) {
        this.cl = cl;
        this.size = size;
        this.rgb = new byte[4 * size * size];
        new SplittableRandom(1).nextBytes(rgb);
        for (int u = 0; u < BLOCK; u++) {
            for (int x = 0; x < BLOCK; x++) {
                basis[BLOCK * u + x] = (float)
                        (Math.sqrt((u == 0 ? 1.0 : 2.0) / BLOCK) * Math.cos((2 * x + 1) * u * Math.PI / (2 * BLOCK)));
            }
        }
    }

    /** Returns the three times, with what lies between each and the next. */
    Map<String, Duration> compare() {
        try (Program program = cl.build(Source.resource(ThreeClocks.class, "codec.cl"))) {
            encode(program);
            AtomicReference<Duration> markers = new AtomicReference<>(Duration.ZERO);
            Report report;
            Duration host;
            try (Profiler profiler = Profiler.attach(cl)) {
                host = Sample.hostTime(() -> markers.set(encode(program)));
                report = profiler.report();
            }
            Duration kernels = total(report, "toYuv", "dct");
            Duration transfers = total(report, "write", "read");
            Duration between = requireNonNull(markers.get());
            Duration allocating = report.threads().get(0).time(Spent.ALLOCATING);
            Map<String, Duration> lines = new LinkedHashMap<>();
            lines.put("  kernels", kernels);
            lines.put("+ transfers", transfers);
            lines.put("= by events", kernels.plus(transfers));
            lines.put("+ gaps between commands", between.minus(kernels).minus(transfers));
            lines.put("= by markers", between);
            lines.put("+ making and freeing buffers", allocating);
            lines.put("+ Java's arrays and checks", host.minus(between).minus(allocating));
            lines.put("= by the host's clock", host);
            return lines;
        }
    }

    private static Duration total(Report report, String first, String second) {
        return report.command(first)
                .execution()
                .total()
                .plus(report.command(second).execution().total());
    }

    /** Does the whole job, and returns the time between the markers. */
    private Duration encode(Program program) {
        Queue queue = cl.queue();
        int pixels = size * size;
        float[] coefficients = new float[pixels];
        byte[] colours = new byte[2 * pixels];
        try (Buffer<byte[]> in = cl.buffer(Type.UCHAR4, pixels);
                Buffer<float[]> luma = cl.buffer(Type.FLOAT, pixels);
                Buffer<byte[]> chroma = cl.buffer(Type.UCHAR2, pixels);
                Buffer<float[]> cosines = cl.buffer(basis);
                Buffer<float[]> out = cl.buffer(Type.FLOAT, pixels)) {
            // Waits for the new buffers to be cleared, which would otherwise fall between the markers.
            Stream.of(in, luma, chroma, out).forEach(buffer -> queue.enqueue(buffer.migrate()));
            Event before = queue.finish().submit(Command.marker());
            queue.write(in, rgb)
                    .enqueue(program.kernel("toYuv").with(in, luma, chroma).over(pixels))
                    .enqueue(program.kernel("dct").with(luma, cosines, out).over(size, size));
            queue.read(out, coefficients);
            queue.read(chroma, colours);
            Event after = queue.submit(Command.marker());
            Duration between =
                    Duration.ofNanos(after.timing().ended() - before.timing().ended());
            checkLastBlock(coefficients);
            return between;
        }
    }

    private void checkLastBlock(float[] coefficients) {
        int corner = (size - BLOCK) * size + size - BLOCK;
        for (int k = 0; k < BLOCK * BLOCK; k++) {
            double sum = 0;
            for (int p = 0; p < BLOCK * BLOCK; p++) {
                int at = 4 * (corner + p / BLOCK * size + p % BLOCK);
                double luma = 0.299 * (rgb[at] & 0xFF) + 0.587 * (rgb[at + 1] & 0xFF) + 0.114 * (rgb[at + 2] & 0xFF);
                sum += luma * basis[k / BLOCK * BLOCK + p / BLOCK] * basis[k % BLOCK * BLOCK + p % BLOCK];
            }
            Data.check("The DCT", k, coefficients[corner + k / BLOCK * size + k % BLOCK], sum);
        }
    }
}
