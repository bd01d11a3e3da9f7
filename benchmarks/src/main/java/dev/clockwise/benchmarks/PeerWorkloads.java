package dev.clockwise.benchmarks;

import static dev.clockwise.benchmarks.Binding.NONE;

import dev.clockwise.samples.Convolution;
import dev.clockwise.samples.Data;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.FloatBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The jobs as a careful user of a raw binding writes them: arguments set only when they change, and nothing allocated in a loop. */
final class PeerWorkloads<H> implements Workloads {
    private static final int BATCH = Binding.EVENT_SLOTS / 2;

    private final Binding<H> cl;
    private final H queue;
    private final H program;
    private final H x;
    private final H y;
    private final H tiny;
    private final Binding.Launcher launcher;
    private final Binding.Launcher timedLauncher;
    private final LongSummaryStatistics[] delays = {
        new LongSummaryStatistics(), new LongSummaryStatistics(), new LongSummaryStatistics()
    };

    PeerWorkloads(Binding<H> cl) {
        this.cl = cl;
        this.queue = cl.queue();
        this.program = cl.program(TINY);
        this.x = cl.host(new float[ITEMS]).newBuffer();
        this.y = cl.host(new float[ITEMS]).newBuffer();
        this.tiny = kernel(cl, program, x, y);
        this.launcher = launcher(cl, queue, tiny);
        this.timedLauncher = launcher(cl, cl.queue(Binding.PROFILING), tiny);
    }

    static <H> H kernel(Binding<H> cl, H program, H x, H y) {
        H kernel = cl.kernel(program, "tiny");
        cl.setFloat(kernel, 0, 0);
        cl.setFloat(kernel, 1, 1);
        cl.setBuffer(kernel, 2, x);
        cl.setBuffer(kernel, 3, y);
        return kernel;
    }

    static <H> Binding.Launcher launcher(Binding<H> cl, H queue, H kernel) {
        return cl.launcher(queue, kernel, new long[] {ITEMS}, null);
    }

    @Override
    public String device() {
        return cl.device();
    }

    private float[] contents(H buffer, int floats) {
        Binding.Host<H> host = cl.host(new float[floats]);
        host.read(queue, buffer);
        return host.toArray();
    }

    /** Checks that one more run makes that many launches. */
    private Job counted(int launches, Runnable run) {
        return new Job(run, () -> {
            cl.host(new float[ITEMS]).write(queue, y);
            // The run may use another queue, and Intel's small writes return before they have arrived.
            cl.finish(queue);
            run.run();
            Job.require(contents(y, ITEMS)[ITEMS - 1] == launches);
        });
    }

    @Override
    public Job launches(boolean changeOneArgument) {
        return counted(Work.LAUNCHES, () -> {
            for (int i = 0; i < Work.LAUNCHES; i++) {
                if (changeOneArgument) {
                    cl.setFloat(tiny, 0, (float) i);
                }
                launcher.launch(NONE, NONE);
            }
            cl.finish(queue);
        });
    }

    /** Collects each batch while the next one runs. */
    @Override
    public Job timedInBatches() {
        return counted(Work.LAUNCHES, () -> {
            for (int start = 0; start <= Work.LAUNCHES; start += BATCH) {
                for (int i = start; i < Math.min(Work.LAUNCHES, start + BATCH); i++) {
                    timedLauncher.launch(NONE, i % Binding.EVENT_SLOTS);
                }
                if (start > 0) {
                    cl.await((start - 1) % Binding.EVENT_SLOTS);
                    for (int i = start - BATCH; i < start; i++) {
                        collect(i % Binding.EVENT_SLOTS);
                    }
                }
            }
        });
    }

    private void collect(int event) {
        long before = cl.timestamp(event, Binding.QUEUED);
        for (int i = 0; i < delays.length; i++) {
            long next = cl.timestamp(event, Binding.QUEUED + i + 1);
            delays[i].accept(next - before);
            before = next;
        }
        cl.releaseEvent(event);
    }

    @Override
    public Job timedEach(Wait wait) {
        return counted(Work.WAITS, () -> {
            for (int i = 0; i < Work.WAITS; i++) {
                timedLauncher.launch(NONE, 0);
                cl.await(0);
                collect(0);
            }
        });
    }

    /** Page-locked memory, made and freed the way that NVIDIA's guide shows. */
    private final class Pinned {
        final H memory;
        final ByteBuffer bytes;

        Pinned(float[] contents) {
            memory = cl.buffer(Binding.PINNED, (long) Float.BYTES * contents.length);
            bytes = cl.map(queue, memory, (long) Float.BYTES * contents.length);
            bytes.asFloatBuffer().put(contents);
        }

        float[] free() {
            float[] contents = new float[bytes.capacity() / Float.BYTES];
            bytes.asFloatBuffer().get(contents);
            cl.unmap(queue, memory, bytes);
            cl.finish(queue);
            cl.release(memory);
            return contents;
        }
    }

    @Override
    public Job transfer(boolean toDevice, int floats, boolean pinned) {
        float[] data = Data.random(floats, 1);
        float[] start = toDevice ? data.clone() : new float[floats];
        H buffer = cl.buffer(Binding.READ_WRITE, (long) Float.BYTES * floats);
        cl.host(toDevice ? new float[floats] : data).write(queue, buffer);
        Runnable run;
        Supplier<float[]> hostAfterwards;
        if (pinned) {
            Pinned locked = new Pinned(start);
            run = () -> cl.transfer(queue, buffer, toDevice, true, locked.bytes);
            hostAfterwards = locked::free;
        } else {
            Binding.Host<H> host = cl.host(start);
            run = toDevice ? () -> host.write(queue, buffer) : () -> host.read(queue, buffer);
            hostAfterwards = host::toArray;
        }
        return new Job(run, () -> {
            Job.require(Arrays.equals(data, hostAfterwards.get()) && Arrays.equals(data, contents(buffer, floats)));
            cl.release(buffer);
        });
    }

    @Override
    public Job temporaries(int count) {
        return new Job(
                () -> {
                    for (int i = 0; i < count; i++) {
                        launchOn(3, cl.buffer(Binding.READ_WRITE, 64 << 20));
                    }
                },
                () -> cl.setBuffer(tiny, 3, y));
    }

    private void launchOn(int argument, H temporary) {
        cl.setBuffer(tiny, argument, temporary);
        launcher.launch(NONE, NONE);
        cl.finish(queue);
        cl.release(temporary);
    }

    /** A queue with the buffers and the kernel for one frame. */
    private final class Stage {
        final H own = cl.queue();
        final H in;
        final H filter;
        final H out = cl.buffer(Binding.READ_WRITE, (long) Float.BYTES * Frames.PIXELS);
        final Binding.Launcher convolve;

        Stage(Convolution work) {
            in = cl.buffer(Binding.READ_WRITE, (long) Float.BYTES * work.image.length);
            filter = cl.host(work.filter).newBuffer();
            H kernel = cl.kernel(cl.program(FreshJvm.convolutionText()), "convolve");
            cl.setBuffer(kernel, 0, in);
            cl.setBuffer(kernel, 1, filter);
            cl.setBuffer(kernel, 2, out);
            convolve = cl.launcher(own, kernel, new long[] {Frames.SIDE, Frames.SIDE}, new long[] {16, 16});
        }

        void release() {
            Stream.of(in, filter, out).forEach(cl::release);
        }
    }

    @Override
    public Job pipeline(boolean pinned) {
        Frames frames = new Frames();
        return pinned ? pinnedPipeline(frames) : blockingLoop(frames);
    }

    private Job blockingLoop(Frames frames) {
        Stage stage = new Stage(frames.work);
        List<Binding.Host<H>> inputs =
                frames.inputs.stream().limit(Frames.QUEUES).map(cl::host).toList();
        List<Binding.Host<H>> results =
                frames.results.stream().limit(Frames.QUEUES).map(cl::host).toList();
        return new Job(
                () -> {
                    for (int i = 0; i < Work.FRAMES; i++) {
                        inputs.get(i % Frames.QUEUES).write(stage.own, stage.in);
                        stage.convolve.launch(NONE, NONE);
                        results.get(i % Frames.QUEUES).read(stage.own, stage.out);
                    }
                },
                () -> {
                    results.forEach(result -> frames.work.check(result.toArray()));
                    stage.release();
                });
    }

    private Job pinnedPipeline(Frames frames) {
        List<Stage> stages = Stream.generate(() -> new Stage(frames.work))
                .limit(Frames.QUEUES)
                .toList();
        List<Pinned> inputs =
                frames.inputs.stream().limit(Frames.QUEUES).map(Pinned::new).toList();
        List<Pinned> results =
                frames.results.stream().limit(Frames.QUEUES).map(Pinned::new).toList();
        return new Job(
                () -> {
                    for (int i = 0; i < Work.FRAMES; i++) {
                        Stage stage = stages.get(i % Frames.QUEUES);
                        cl.transfer(stage.own, stage.in, true, false, inputs.get(i % Frames.QUEUES).bytes);
                        stage.convolve.launch(NONE, NONE);
                        cl.transfer(stage.own, stage.out, false, false, results.get(i % Frames.QUEUES).bytes);
                        cl.flush(stage.own);
                    }
                    stages.forEach(stage -> cl.finish(stage.own));
                },
                () -> {
                    inputs.forEach(Pinned::free);
                    results.forEach(result -> frames.work.check(result.free()));
                    stages.forEach(Stage::release);
                });
    }

    @Override
    public Job launchAndRead() {
        Binding.Host<H> one = cl.host(new float[1]);
        return counted(1, () -> {
            launcher.launch(NONE, NONE);
            one.read(queue, y);
        });
    }

    @Override
    public Job creation(int floats) {
        Binding.Host<H> data = cl.host(Data.random(floats, 1));
        cl.setFloat(tiny, 0, 0);
        Job job = counted(1, () -> launchOn(2, data.newBuffer()));
        return new Job(job.run(), () -> {
            job.checkAndClose().run();
            cl.setBuffer(tiny, 2, x);
        });
    }

    @Override
    public Job structs(int count) {
        Particle[] particles = Particle.random(count);
        ByteBuffer packed = ByteBuffer.allocateDirect(Particle.BYTES * count).order(ByteOrder.nativeOrder());
        H buffer = cl.buffer(Binding.READ_WRITE, packed.capacity());
        return new Job(
                () -> {
                    for (int i = 0; i < count; i++) {
                        Particle particle = particles[i];
                        int at = Particle.BYTES * i;
                        packed.putFloat(at, particle.x())
                                .putFloat(at + 4, particle.y())
                                .putFloat(at + 8, particle.z())
                                .putInt(at + 12, particle.id());
                    }
                    cl.transfer(queue, buffer, true, true, packed);
                },
                () -> {
                    Job.require(contents(buffer, 4 * count)[4 * count - 2] == particles[count - 1].z());
                    cl.release(buffer);
                });
    }

    @Override
    public Job image(int width, int height) {
        H image = cl.image(width, height);
        Binding.Host<H> pixels = cl.host(Data.random(4 * width * height, 1));
        return new Job(() -> pixels.writeImage(queue, image, width, height), () -> cl.release(image));
    }

    @Override
    public Job mapping(int floats, boolean oneByOne) {
        float[] data = Data.random(floats, 1);
        H buffer = cl.buffer(Binding.READ_WRITE, (long) Float.BYTES * floats);
        return new Job(
                () -> {
                    ByteBuffer mapped = cl.map(queue, buffer, (long) Float.BYTES * floats);
                    FloatBuffer lanes = mapped.asFloatBuffer();
                    if (oneByOne) {
                        for (int i = 0; i < floats; i++) {
                            lanes.put(i, data[i]);
                        }
                    } else {
                        lanes.put(data);
                    }
                    cl.unmap(queue, buffer, mapped);
                    cl.finish(queue);
                },
                () -> {
                    Job.require(Arrays.equals(data, contents(buffer, floats)));
                    cl.release(buffer);
                });
    }

    @Override
    public Job smallRoundTrips() {
        float[] data = Data.random(ITEMS, 1);
        ByteBuffer in = Workloads.direct(data);
        ByteBuffer out = Workloads.direct(new float[ITEMS]);
        return new Job(
                () -> {
                    for (int i = 0; i < Work.WAITS; i++) {
                        cl.transfer(queue, y, true, false, in);
                        launcher.launch(NONE, NONE);
                        cl.transfer(queue, y, false, false, out);
                    }
                    cl.finish(queue);
                },
                () -> Job.require(out.getFloat(0) == data[0] + 1));
    }

    @Override
    public Job waitLists() {
        List<H> queues = List.of(queue, cl.queue());
        Binding.Launcher[] launchers = {launcher, launcher(cl, queues.get(1), tiny)};
        return counted(Work.WAITS, () -> {
            for (int i = 0; i < Work.WAITS; i++) {
                launchers[i % 2].launch(i - 1, i);
                cl.flush(queues.get(i % 2));
            }
            cl.await(Work.WAITS - 1);
            IntStream.range(0, Work.WAITS).forEach(cl::releaseEvent);
        });
    }

    /** No peer has futures, so one thread waits for each event in turn and completes its future. */
    @Override
    public Job futures() {
        ExecutorService waiter = Executors.newSingleThreadExecutor();
        Job job = counted(
                Work.WAITS,
                () -> IntStream.range(0, Work.WAITS)
                        .mapToObj(i -> {
                            timedLauncher.launch(NONE, i);
                            return CompletableFuture.runAsync(
                                    () -> {
                                        cl.await(i);
                                        collect(i);
                                    },
                                    waiter);
                        })
                        .toList()
                        .forEach(CompletableFuture::join));
        return new Job(job.run(), () -> {
            job.checkAndClose().run();
            waiter.shutdown();
        });
    }

    @Override
    public Job threads() {
        List<H> sums = Stream.generate(() -> cl.host(new float[ITEMS]).newBuffer())
                .limit(Work.THREADS)
                .toList();
        List<Runnable> tasks = sums.stream()
                .<Runnable>map(sum -> {
                    H own = cl.queue();
                    Binding.Launcher launches = launcher(cl, own, kernel(cl, program, x, sum));
                    return () -> {
                        for (int i = 0; i < Work.LAUNCHES / Work.THREADS; i++) {
                            launches.launch(NONE, NONE);
                        }
                        cl.finish(own);
                    };
                })
                .toList();
        return new Job(() -> Workloads.inParallel(tasks), () -> {
            Job.require(sums.stream()
                            .map(sum -> contents(sum, ITEMS)[0])
                            .filter(count -> count > 0)
                            .distinct()
                            .count()
                    == 1);
            sums.forEach(cl::release);
        });
    }

    @Override
    public void close() {
        cl.release(x);
        cl.release(y);
        cl.close();
    }
}
