package dev.clockwise.benchmarks;

import dev.clockwise.Buffer;
import dev.clockwise.Command;
import dev.clockwise.Context;
import dev.clockwise.Event;
import dev.clockwise.HostBuffer;
import dev.clockwise.Image;
import dev.clockwise.ImageFormat;
import dev.clockwise.ImageShape;
import dev.clockwise.Kernel;
import dev.clockwise.Launch;
import dev.clockwise.Queue;
import dev.clockwise.Region;
import dev.clockwise.Source;
import dev.clockwise.Type;
import dev.clockwise.profiling.Profiler;
import dev.clockwise.samples.Convolution;
import dev.clockwise.samples.Data;
import dev.clockwise.samples.FrameStream;
import dev.clockwise.trace.ResourceKind;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The jobs in ordinary Clockwise code. */
final class ClockwiseWorkloads implements Workloads {
    private final Context cl = Context.create();
    private final Queue queue = cl.queue();
    private final Kernel tiny = cl.build(Source.of(TINY)).kernel("tiny");
    private final Buffer<float[]> x = cl.buffer(Type.FLOAT, ITEMS);
    private final Buffer<float[]> y = cl.buffer(Type.FLOAT, ITEMS);
    private final Launch launch = tiny.with(2f, 1f, x, y).over(ITEMS);

    @Override
    public String device() {
        return cl.device().name();
    }

    /** Checks that one more run makes that many launches. */
    private Job counted(int launches, Runnable run, Runnable close) {
        return new Job(run, () -> {
            queue.write(y, new float[ITEMS]);
            run.run();
            Job.require(queue.read(y)[ITEMS - 1] == launches);
            close.run();
        });
    }

    private void sameLaunches() {
        for (int i = 0; i < Work.LAUNCHES; i++) {
            queue.enqueue(launch);
        }
        queue.finish();
    }

    private void changedLaunches() {
        for (int i = 0; i < Work.LAUNCHES; i++) {
            queue.enqueue(tiny.with((float) i, 1f, x, y).over(ITEMS));
        }
        queue.finish();
    }

    @Override
    public Job launches(boolean changeOneArgument) {
        return counted(Work.LAUNCHES, changeOneArgument ? this::changedLaunches : this::sameLaunches, () -> {});
    }

    @Override
    public Job timedInBatches() {
        return profiled(Profiler.attach(cl));
    }

    Job sampled() {
        return profiled(Profiler.options().sampled().attach(cl));
    }

    private Job profiled(Profiler profiler) {
        return counted(Work.LAUNCHES, this::sameLaunches, () -> {
            profiler.close();
            Job.require(profiler.report().command("tiny").count() % Work.LAUNCHES == 0);
        });
    }

    @Override
    public Job timedEach(Wait wait) {
        return counted(
                Work.WAITS,
                () -> {
                    for (int i = 0; i < Work.WAITS; i++) {
                        Job.require(awaited(queue.submit(launch), wait).timing().ended() > 0);
                    }
                },
                () -> {});
    }

    private static Event awaited(Event event, Wait wait) {
        try {
            Job.require(wait != Wait.WITH_TIMEOUT || event.await(Duration.ofMinutes(1)));
        } catch (InterruptedException e) {
            throw new IllegalStateException(e);
        }
        return wait == Wait.ON_FUTURE ? event.future().join() : event;
    }

    @Override
    public Job transfer(boolean toDevice, int floats, boolean pinned) {
        float[] data = Data.random(floats, 1);
        float[] host = toDevice ? data : new float[floats];
        Buffer<float[]> buffer = toDevice ? cl.buffer(Type.FLOAT, floats) : cl.buffer(data);
        HostBuffer<float[]> locked = cl.pinned(Type.FLOAT, pinned ? floats : 0).put(0, pinned ? host : new float[0]);
        Runnable run = pinned
                ? () -> queue.enqueue(toDevice ? buffer.upload(locked) : buffer.download(locked))
                        .finish()
                : toDevice ? () -> queue.write(buffer, host) : () -> queue.read(buffer, host);
        return new Job(run, () -> {
            Job.require(Arrays.equals(data, toDevice ? queue.read(buffer) : pinned ? locked.toArray() : host));
            buffer.close();
            locked.close();
        });
    }

    @Override
    public Job temporaries(int count) {
        return new Job(
                () -> {
                    for (int i = 0; i < count; i++) {
                        try (Buffer<float[]> temporary = cl.scratch(Type.FLOAT, 16 << 20)) {
                            queue.enqueue(tiny.with(2f, 1f, x, temporary).over(ITEMS))
                                    .finish();
                        }
                    }
                },
                () -> Job.require(cl.resources().bytes(ResourceKind.BUFFER) >= 64 << 20));
    }

    @Override
    public Job pipeline(boolean pinned) {
        Context own = Context.create();
        Frames frames = new Frames();
        if (!pinned) {
            FrameStream stream = new FrameStream(own, frames.work, Frames.QUEUES);
            return new Job(() -> stream.process(frames.inputs, frames.results), () -> {
                frames.results.forEach(frames.work::check);
                own.close();
            });
        }
        List<Queue> queues = Stream.generate(own::newQueue).limit(Frames.QUEUES).toList();
        List<HostBuffer<float[]>> results = Stream.generate(() -> own.pinned(Type.FLOAT, Frames.PIXELS))
                .limit(Frames.QUEUES)
                .toList();
        Kernel convolve = own.build(Convolution.source()).kernel("convolve");
        List<List<Command>> stages = results.stream()
                .map(result -> {
                    Buffer<float[]> in = own.buffer(Type.FLOAT, frames.work.image.length);
                    Buffer<float[]> out = own.buffer(Type.FLOAT, Frames.PIXELS);
                    return List.of(
                            in.upload(own.pinned(Type.FLOAT, in.length()).put(0, frames.work.image)),
                            frames.work.launch(convolve, in, own.buffer(frames.work.filter), out),
                            out.download(result));
                })
                .toList();
        return new Job(
                () -> {
                    IntStream.range(0, Work.FRAMES)
                            .forEach(
                                    i -> stages.get(i % Frames.QUEUES).forEach(queues.get(i % Frames.QUEUES)::enqueue));
                    queues.forEach(Queue::flush);
                    queues.forEach(Queue::finish);
                },
                () -> {
                    results.forEach(result -> frames.work.check(result.toArray()));
                    own.close();
                });
    }

    @Override
    public Job launchAndRead() {
        float[] one = new float[1];
        Region<float[]> first = y.range(0, 1);
        return counted(1, () -> queue.enqueue(launch).read(first, one), () -> Job.require(one[0] == 1));
    }

    @Override
    public Job creation(int floats) {
        float[] data = Data.random(floats, 1);
        return counted(
                1,
                () -> {
                    try (Buffer<float[]> made = cl.buffer(data)) {
                        queue.enqueue(tiny.with(0f, 1f, made, y).over(ITEMS)).finish();
                    }
                },
                () -> {});
    }

    @Override
    public Job structs(int count) {
        Particle[] particles = Particle.random(count);
        Buffer<Particle[]> buffer = cl.buffer(Type.struct(Particle.class), count);
        return written(buffer, particles, buffer::close);
    }

    @Override
    public Job image(int width, int height) {
        Image<float[]> image = cl.image(ImageFormat.RGBA_FLOAT, ImageShape.of(width, height));
        return written(image, Data.random(4 * width * height, 1), image::close);
    }

    private <A> Job written(Region<A> target, A data, Runnable close) {
        return new Job(() -> queue.write(target, data), () -> {
            Job.require(Objects.deepEquals(data, queue.read(target)));
            close.run();
        });
    }

    @Override
    public Job mapping(int floats, boolean oneByOne) {
        float[] data = Data.random(floats, 1);
        Buffer<float[]> buffer = cl.buffer(Type.FLOAT, floats);
        return new Job(
                () -> {
                    try (HostBuffer<float[]> mapped = queue.map(buffer)) {
                        if (oneByOne) {
                            for (int i = 0; i < floats; i++) {
                                mapped.setFloat(i, data[i]);
                            }
                        } else {
                            mapped.put(0, data);
                        }
                    }
                    queue.finish();
                },
                () -> {
                    Job.require(Arrays.equals(data, queue.read(buffer)));
                    buffer.close();
                });
    }

    @Override
    public Job smallRoundTrips() {
        float[] data = Data.random(ITEMS, 1);
        ByteBuffer out = Workloads.direct(new float[ITEMS]);
        Command upload = y.upload(Workloads.direct(data));
        Command download = y.download(out);
        return new Job(
                () -> {
                    for (int i = 0; i < Work.WAITS; i++) {
                        queue.enqueue(upload).enqueue(launch).enqueue(download);
                    }
                    queue.finish();
                },
                () -> Job.require(out.getFloat(0) == data[0] + 1));
    }

    @Override
    public Job waitLists() {
        Queue[] queues = {queue, cl.newQueue()};
        return counted(
                Work.WAITS,
                () -> {
                    Event last = queue.submitUntimed(launch);
                    for (int i = 1; i < Work.WAITS; i++) {
                        last = queues[i % 2].submitUntimed(launch.after(last));
                    }
                    last.await();
                },
                queues[1]::close);
    }

    @Override
    public Job futures() {
        return counted(
                Work.WAITS,
                () -> IntStream.range(0, Work.WAITS)
                        .mapToObj(i -> queue.submit(launch).future())
                        .toList()
                        .forEach(CompletableFuture::join),
                () -> {});
    }

    @Override
    public Job threads() {
        List<Queue> queues = Stream.generate(cl::newQueue).limit(Work.THREADS).toList();
        List<Buffer<float[]>> sums = Stream.generate(() -> cl.buffer(Type.FLOAT, ITEMS))
                .limit(Work.THREADS)
                .toList();
        List<Runnable> tasks = IntStream.range(0, Work.THREADS)
                .<Runnable>mapToObj(t -> () -> {
                    Launch own = tiny.with(2f, 1f, x, sums.get(t)).over(ITEMS);
                    for (int i = 0; i < Work.LAUNCHES / Work.THREADS; i++) {
                        queues.get(t).enqueue(own);
                    }
                    queues.get(t).finish();
                })
                .toList();
        return new Job(() -> Workloads.inParallel(tasks), () -> {
            Job.require(sums.stream()
                            .map(sum -> queue.read(sum)[0])
                            .filter(count -> count > 0)
                            .distinct()
                            .count()
                    == 1);
            queues.forEach(Queue::close);
            sums.forEach(Buffer::close);
        });
    }

    @Override
    public void close() {
        cl.close();
    }
}
