package dev.clockwise.samples;

import dev.clockwise.Context;
import dev.clockwise.Device;
import dev.clockwise.Type;
import dev.clockwise.profiling.benchmark.Measurement;
import dev.clockwise.support.ForkedJvm;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import picocli.CommandLine;

/** What each of the JVMs that unstable-timing starts does. */
@CommandLine.Command(name = "measure-once", hidden = true)
public final class MeasureOnce extends Sample {
    /** Returns the size at which the convolution takes a fraction of a millisecond. */
    public static int size(Device device) {
        return device.type().isGpu() ? 2048 : 512;
    }

    static Measurement inNewJvm(boolean small) throws IOException, InterruptedException {
        Path file = Files.createTempFile("clockwise", ".json");
        try {
            ForkedJvm.of(Samples.class)
                    .run("measure-once", "--report", file.toString(), "--small=" + small)
                    .successfulOutput();
            return Measurement.read(file);
        } finally {
            Files.delete(file);
        }
    }

    @Override
    Measurement run() {
        try (Context cl = Context.create()) {
            Convolution work = new Convolution(small ? 64 : size(cl.device()));
            return benchmark(cl.queue()).measure(work.launch(cl, cl.buffer(Type.FLOAT, (long) work.size * work.size)));
        }
    }
}
