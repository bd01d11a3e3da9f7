package dev.clockwise.benchmarks;

import dev.clockwise.samples.Data;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;

/** The same jobs for every library. */
interface Workloads extends AutoCloseable {
    /** Four arguments and next to no work. It adds {@code x[i] * a + b} to {@code y[i]}. */
    String TINY =
            "kernel void tiny(float a, float b, global const float* x, global float* y) { size_t i = get_global_id(0); y[i] += x[i] * a + b; }";

    int ITEMS = 64;

    record Particle(float x, float y, float z, int id) {
        static final int BYTES = 16;

        static Particle[] random(int count) {
            float[] values = Data.random(count + 2, 1);
            return IntStream.range(0, count)
                    .mapToObj(i -> new Particle(values[i], values[i + 1], values[i + 2], i))
                    .toArray(Particle[]::new);
        }
    }

    String device();

    Job launches(boolean changeOneArgument);

    /** Reads the four timestamps of every launch, and aggregates them. */
    Job timedInBatches();

    Job timedEach();

    Job transfer(boolean toDevice, int floats, boolean pinned);

    /** Gets a buffer, launches on it, waits and gives it up, that many times. */
    Job temporaries(int count);

    Job pipeline(boolean pinned);

    Job launchAndRead();

    /** Makes a buffer from an array, launches on it, waits and releases it. */
    Job creation(int floats);

    Job structs(int count);

    Job image(int width, int height);

    Job mapping(int floats);

    /** Alternates launches between two queues, each after the one before. */
    Job waitLists();

    /** Gets a future for each launch, and waits for them all. */
    Job futures();

    Job threads();

    /** Runs each task on a thread of its own. */
    static void inParallel(List<Runnable> tasks) {
        tasks.stream()
                .map(task -> CompletableFuture.runAsync(task, body -> new Thread(body).start()))
                .toList()
                .forEach(CompletableFuture::join);
    }

    @Override
    void close();
}
