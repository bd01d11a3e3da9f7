package dev.clockwise.benchmarks;

import dev.clockwise.samples.Data;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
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

    enum Wait {
        IN_DRIVER,
        WITH_TIMEOUT,
        ON_FUTURE
    }

    String device();

    Job launches(boolean changeOneArgument);

    /** Reads the four timestamps of every launch, and aggregates them. */
    Job timedInBatches();

    /** Reads the timestamps of each launch before making the next. No peer has another way to wait than the driver's. */
    Job timedEach(Wait wait);

    Job transfer(boolean toDevice, int floats, boolean pinned);

    /** Gets a buffer, launches on it, waits and gives it up, that many times. */
    Job temporaries(int count);

    Job pipeline(boolean pinned);

    Job launchAndRead();

    /** Makes a buffer from an array, launches on it, waits and releases it. */
    Job creation(int floats);

    Job structs(int count);

    Job image(int width, int height);

    Job mapping(int floats, boolean oneByOne);

    /** Enqueues an upload from a direct buffer, a launch and a download to another, many times before it waits. */
    Job smallRoundTrips();

    /** Alternates launches between two queues, each after the one before. */
    Job waitLists();

    /** Gets a future for each launch, and waits for them all. */
    Job futures();

    Job threads();

    static ByteBuffer direct(float[] values) {
        ByteBuffer bytes =
                ByteBuffer.allocateDirect(Float.BYTES * values.length).order(ByteOrder.nativeOrder());
        bytes.asFloatBuffer().put(values);
        return bytes;
    }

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
