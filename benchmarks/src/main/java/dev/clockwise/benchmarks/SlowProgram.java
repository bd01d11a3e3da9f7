package dev.clockwise.benchmarks;

import dev.clockwise.Context;
import dev.clockwise.Kernel;
import dev.clockwise.Launch;
import dev.clockwise.Program;
import dev.clockwise.Source;
import dev.clockwise.profiling.model.Finding;
import java.util.Set;
import java.util.function.Function;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A program with one ordinary mistake, beside its cure.
 *
 * @param causes the names of the findings, or of the causes that {@code explain} gives, that would be right
 */
record SlowProgram(String name, Set<String> causes, Function<Context, Versions> prepare) {
    /** The launches are those to explain, where the mistake is in a kernel. */
    record Versions(
            Runnable slow,
            Runnable cured,
            @Nullable Launch slowLaunch,
            @Nullable Launch curedLaunch) {
        Versions(Runnable slow, Runnable cured) {
            this(slow, cured, null, null);
        }

        static Versions of(Context cl, int times, Launch slow, Launch cured) {
            return new Versions(() -> repeat(cl, times, slow), () -> repeat(cl, times, cured), slow, cured);
        }
    }

    SlowProgram(String name, Finding.Kind cause, Function<Context, Versions> prepare) {
        this(name, Set.of(cause.name()), prepare);
    }

    static void repeat(Context cl, int times, Launch launch) {
        times(times, _ -> cl.queue().enqueue(launch));
        cl.queue().finish();
    }

    static void times(int count, IntConsumer step) {
        IntStream.range(0, count).forEach(step);
    }

    /** Returns the only kernel of a source. */
    static Kernel kernel(Context cl, String source) {
        Program program = cl.build(Source.of(source));
        return program.kernel(program.kernelNames().getFirst());
    }
}
