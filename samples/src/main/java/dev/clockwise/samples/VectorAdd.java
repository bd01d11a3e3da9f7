package dev.clockwise.samples;

import dev.clockwise.Buffer;
import dev.clockwise.Context;
import dev.clockwise.Kernel;
import dev.clockwise.Launch;
import dev.clockwise.Source;
import dev.clockwise.Type;
import dev.clockwise.profiling.Profiler;
import dev.clockwise.profiling.Report;
import picocli.CommandLine;

@CommandLine.Command(name = "vector-add", description = "Add two vectors, and print the profile.")
final class VectorAdd extends Sample {
    @Override
    Report run() {
        float[] as = Data.random(small ? 64 : 1 << 22, 1);
        float[] bs = Data.random(as.length, 2);
        try (Context cl = Context.create();
                Profiler profiler = Profiler.attach(cl)) {
            Kernel add = cl.build(Source.of("""
                    kernel void add(global const float* a, global const float* b, global float* sum) {
                        size_t i = get_global_id(0);
                        sum[i] = a[i] + b[i];
                    }""")).kernel("add");
            Buffer<float[]> sum = cl.buffer(Type.FLOAT, as.length);
            Launch launch = add.with(cl.buffer(as), cl.buffer(bs), sum).over(as.length);
            for (int i = 0; i < 100; i++) {
                cl.queue().enqueue(launch);
            }
            float[] sums = cl.queue().finish().read(sum);
            Report report = profiler.report();

            for (int i = 0; i < sums.length; i++) {
                Data.check("The sum", i, sums[i], as[i] + bs[i]);
            }
            say("All " + sums.length + " sums match Java's.\n\n" + report);
            return report;
        }
    }
}
