package dev.clockwise.profiling;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.clockwise.Buffer;
import dev.clockwise.Command;
import dev.clockwise.Context;
import dev.clockwise.Device;
import dev.clockwise.HostBuffer;
import dev.clockwise.Image;
import dev.clockwise.ImageFormat;
import dev.clockwise.ImageShape;
import dev.clockwise.Launch;
import dev.clockwise.Queue;
import dev.clockwise.Source;
import dev.clockwise.Type;
import dev.clockwise.profiling.model.Finding;
import dev.clockwise.profiling.model.Finding.Kind;
import dev.clockwise.trace.DeviceType;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/**
 * Each finding on real programs that have the problem by far, and on cures that leave no evidence of it. What a busy
 * machine could tip either way is in {@link ScriptedFindingsTest}.
 */
class FindingsTest extends Workbench {
    /** A busy machine makes these true of any program. */
    private static final Set<Kind> OF_NOISE = Set.of(Kind.UNSTABLE_TIMING, Kind.SYNC_EVERY_LAUNCH);

    private void has(Kind kind, Runnable program) {
        expect(() -> profile(program), kinds -> kinds.contains(kind));
    }

    private void lacks(Kind kind, Runnable program) {
        expect(() -> profile(program), kinds -> !kinds.contains(kind));
    }

    private static void expect(Supplier<Report> run, Predicate<List<Kind>> condition) {
        Report report = run.get();
        assertThat(kinds(report)).as("%s", report).matches(found -> condition.test(List.copyOf(found)));
        assertThat(report.findings()).map(Finding::atStake).isSortedAccordingTo(Comparator.reverseOrder());
    }

    private static List<Kind> kinds(Report report) {
        return report.findings().stream().map(Finding::kind).toList();
    }

    @BeforeEach
    void needsTimestamps() {
        assumeClock();
    }

    @Test
    void healthyProgramsGetNoFinding() {
        Launch work = lasting(queue, 5);
        Buffer<int[]> values = cl.buffer(Type.INT, 1000);
        List<Runnable> programs = List.of(
                () -> {},
                () -> {
                    queue.write(values, new int[1000]);
                    times(30, () -> queue.enqueue(work));
                    queue.finish().read(values);
                },
                () -> times(30, () -> queue.enqueue(work).finish()),
                () -> {
                    times(30, () -> queue.enqueue(work));
                    queue.read(values);
                },
                () -> {
                    List<Buffer<int[]>> loaded = new ArrayList<>();
                    times(25, () -> {
                        loaded.add(cl.buffer(Type.INT, 10));
                        queue.enqueue(work).finish();
                    });
                    loaded.forEach(Buffer::close);
                },
                () -> times(30, () -> {
                    try (Buffer<int[]> temporary = cl.scratch(Type.INT, 1000)) {
                        queue.enqueue(temporary.fill(0)).enqueue(work).finish();
                    }
                }),
                () -> {
                    idle(100);
                    queue.enqueue(work).finish();
                });
        programs.forEach(program -> expect(() -> profile(program), OF_NOISE::containsAll));
    }

    @Test
    void firstLaunch() {
        Buffer<int[]> values = cl.buffer(Type.INT, 64);
        Supplier<List<Launch>> newKernels = () -> Stream.generate(
                        () -> cl.build(Source.of("kernel void k(global int* v) { v[get_global_id(0)] += N; }")
                                .define("N", (int) System.nanoTime())
                                .uncached()))
                .limit(cl.device().type().isGpu() ? 60 : 1)
                .map(program -> program.kernel("k").with(values).over(64))
                .toList();
        List<Consumer<List<Launch>>> programs = List.of(
                launches -> launches.forEach(launch -> queue.enqueue(launch).finish()),
                launches -> launches.forEach(launch -> queue.enqueue(launch.inGroupsOf(2))
                        .enqueue(launch.inGroupsOf(4))
                        .read(values)));
        for (Consumer<List<Launch>> program : programs) {
            AtomicReference<List<Launch>> launches = new AtomicReference<>();
            expect(
                    () -> {
                        launches.set(newKernels.get());
                        return profile(() -> program.accept(launches.get()));
                    },
                    // Intel's runtime does all its work in the build.
                    kinds -> kinds.contains(Kind.FIRST_LAUNCH)
                            || cl.device().info().platform().startsWith("Intel"));
            lacks(Kind.FIRST_LAUNCH, () -> program.accept(launches.get()));
        }
    }

    @Test
    void waitInTransfer() {
        Launch work = lasting(queue, 30);
        Buffer<int[]> small = cl.buffer(Type.INT, 10);
        Buffer<int[]> large = cl.buffer(new int[200_000]);
        for (Runnable transfer : List.<Runnable>of(
                () -> queue.read(small),
                () -> queue.write(large, new int[200_000]),
                () -> queue.map(small).close())) {
            has(
                    Kind.WAIT_IN_TRANSFER,
                    () -> times(2, () -> {
                        queue.enqueue(work);
                        transfer.run();
                    }));
            lacks(
                    Kind.WAIT_IN_TRANSFER,
                    () -> times(2, () -> {
                        queue.enqueue(work).finish();
                        transfer.run();
                    }));
        }
    }

    @Test
    void syncEveryLaunch() {
        Launch tiny = add(cl.buffer(Type.INT, 1));
        has(Kind.SYNC_EVERY_LAUNCH, () -> times(2000, () -> queue.enqueue(tiny).finish()));
        has(
                Kind.SYNC_EVERY_LAUNCH,
                () -> times(2000, () -> queue.enqueue(tiny).submit(tiny).timing()));
        has(
                Kind.SYNC_EVERY_LAUNCH,
                () -> times(2000, () -> queue.submit(tiny).future().join()));
        lacks(
                Kind.SYNC_EVERY_LAUNCH,
                () -> times(20, () -> {
                    times(100, () -> queue.submit(tiny));
                    queue.finish();
                }));
    }

    @Test
    void launchBound() {
        Launch tiny = add(cl.buffer(Type.INT, 1));

        has(Kind.LAUNCH_BOUND, () -> {
            times(10_000, () -> queue.enqueue(tiny));
            queue.finish();
        });
        has(
                Kind.LAUNCH_BOUND,
                () -> times(100, () -> {
                    IntStream.range(0, 50).forEach(i -> queue.enqueue(tiny.with("amount", i)));
                    queue.finish();
                }));
    }

    @Test
    void transferBound() {
        int[] data = new Random(1).ints(16 << 20).toArray();
        Buffer<int[]> values = cl.buffer(data);
        HostBuffer<int[]> pinned = cl.pinned(Type.INT, data.length);
        Launch brief = add(values.slice(0, 64));
        Launch work = lasting(queue, 40);
        has(
                Kind.TRANSFER_BOUND,
                () -> times(20, () -> {
                    data[0]++;
                    queue.write(values, data).enqueue(brief).finish();
                }));
        has(
                Kind.TRANSFER_BOUND,
                () -> times(
                        20,
                        () -> queue.enqueue(brief)
                                .enqueue(values.download(pinned))
                                .finish()));
        lacks(Kind.TRANSFER_BOUND, () -> {
            queue.write(values, data);
            times(10, () -> queue.enqueue(work));
            queue.finish();
        });
    }

    @Test
    void hostRoundTrip() {
        float[] data = new float[1 << 20];
        IntStream.range(0, data.length).forEach(i -> data[i] = i);
        Buffer<float[]> source = cl.buffer(data);
        Buffer<float[]> target = cl.buffer(data);
        Image<float[]> image = cl.image(ImageFormat.RGBA_FLOAT, ImageShape.of(512, 512));
        has(Kind.HOST_ROUND_TRIP, () -> times(10, () -> queue.write(target, queue.read(source, data))));
        has(
                Kind.HOST_ROUND_TRIP,
                () -> times(
                        10, () -> queue.write(image, queue.read(source, data).clone())));
        has(
                Kind.HOST_ROUND_TRIP,
                () -> times(10, () -> cl.buffer(queue.read(source, data)).close()));
        lacks(
                Kind.HOST_ROUND_TRIP,
                () -> times(10, () -> queue.enqueue(source.copyTo(image)).finish()));
        lacks(
                Kind.HOST_ROUND_TRIP,
                () -> times(10, () -> {
                    queue.read(source, data)[12_345]++;
                    queue.write(target, data);
                }));
        lacks(
                Kind.HOST_ROUND_TRIP,
                () -> times(10, () -> {
                    queue.read(source, data);
                    for (int i = 0; i < data.length; i++) {
                        data[i]++;
                    }
                    queue.write(target, data);
                }));
    }

    @Test
    void lowParallelism() {
        assumeTrue(cl.device().computeUnits() > 1, "the device has one compute unit");
        Launch oneItem = lasting(queue, 30, 1, 1);
        Launch oneGroup = lasting(queue, 30, 64, 64);
        Launch spread = lasting(queue, 30);
        has(Kind.LOW_PARALLELISM, () -> queue.enqueue(oneItem).finish());
        has(
                Kind.LOW_PARALLELISM,
                () -> queue.enqueue(oneGroup).enqueue(oneGroup).finish());
        has(
                Kind.LOW_PARALLELISM,
                () -> IntStream.range(0, 5)
                        .forEach(i -> queue.enqueue(oneItem.named("step " + i)).finish()));
        lacks(Kind.LOW_PARALLELISM, () -> queue.enqueue(spread).finish());
    }

    @Test
    void noOverlapBetweenDevices() {
        List<Device> two = Device.all().size() > 1
                ? Device.all().subList(0, 2)
                : cl.device().split(cl.device().maxParts());
        assumeTrue(two.size() > 1, "there is only one device");
        try (Context a = Context.create(two.get(0));
                Context b = Context.create(two.get(1))) {
            Launch first = lasting(a.queue(), 60);
            Launch second = lasting(b.queue(), 60);
            Function<Runnable, Supplier<Report>> both = program -> () -> {
                try (Profiler profiler = Profiler.attach(a, b)) {
                    program.run();
                    b.queue().finish();
                    a.queue().finish();
                    return profiler.report();
                }
            };
            expect(
                    both.apply(() -> {
                        a.queue().enqueue(first).finish();
                        b.queue().enqueue(second);
                    }),
                    kinds -> kinds.contains(Kind.NO_OVERLAP));
            expect(
                    both.apply(() -> b.queue().enqueue(second.after(a.queue().submit(first)))),
                    kinds -> kinds.contains(Kind.NO_OVERLAP));
        }
    }

    @Test
    void noOverlapOfKernelsAndTransfers() {
        assumeTrue(cl.device().type() == DeviceType.DISCRETE_GPU, "the device has no copy engine");
        Buffer<int[]> values = cl.buffer(Type.INT, 16 << 20);
        Command upload = values.upload(cl.pinned(Type.INT, values.length()));
        Launch work = lasting(queue, 1.5);
        Queue other = cl.newQueue();
        has(
                Kind.NO_OVERLAP,
                () -> times(20, () -> queue.enqueue(upload).enqueue(work).finish()));
        lacks(Kind.NO_OVERLAP, () -> {
            times(20, () -> {
                queue.enqueue(upload).flush();
                other.enqueue(work).flush();
            });
            queue.finish();
            other.finish();
        });
    }

    @Test
    void unstableTiming() {
        Launch quick = lasting(queue, 0.2);
        Launch slow = lasting(queue, 30);
        has(
                Kind.UNSTABLE_TIMING,
                () -> times(10, () -> queue.enqueue(quick).enqueue(slow).finish()));
        has(Kind.UNSTABLE_TIMING, () -> {
            times(30, () -> queue.enqueue(quick));
            times(6, () -> queue.enqueue(slow));
            queue.finish();
        });
    }

    @Test
    void repeatedBuild() {
        Source source = Source.of(KERNELS);
        has(Kind.REPEATED_BUILD, () -> times(30, () -> cl.build(source).close()));
        has(
                Kind.REPEATED_BUILD,
                () -> times(
                        3,
                        () -> cl.build(Source.of(KERNELS).define("N", 1).uncached())
                                .close()));
        try (Context other = Context.create();
                Profiler both = Profiler.attach(cl, other)) {
            Stream.of(cl, other).forEach(context -> context.build(source.uncached()));
            assertThat(both.report().findings()).isEmpty();
        }
        lacks(
                Kind.REPEATED_BUILD,
                () -> IntStream.range(0, 3)
                        .forEach(i -> cl.build(source.define("N", i).uncached()).close()));
    }

    @Test
    void resourceGrowth() {
        Launch tiny = add(cl.buffer(Type.INT, 1));

        Launch work = lasting(queue, 0.2);
        has(
                Kind.RESOURCE_GROWTH,
                () -> times(
                        200,
                        () -> queue.enqueue(tiny.with("values", cl.buffer(Type.INT, 1)))
                                .enqueue(work)
                                .finish()));
        has(Kind.RESOURCE_GROWTH, () -> {
            Stream.generate(() -> cl.buffer(Type.INT, 1)).limit(100).toList().forEach(Buffer::close);
            times(
                    90,
                    () -> queue.enqueue(tiny.with("values", cl.buffer(Type.INT, 1000)))
                            .enqueue(work)
                            .finish());
        });
        has(
                Kind.RESOURCE_GROWTH,
                () -> times(30, () -> cl.newQueue().enqueue(tiny).enqueue(work).finish()));
        lacks(
                Kind.RESOURCE_GROWTH,
                () -> times(200, () -> {
                    try (Buffer<int[]> values = cl.buffer(Type.INT, 1)) {
                        queue.enqueue(tiny.with("values", values)).enqueue(work).finish();
                    }
                }));
        lacks(
                Kind.RESOURCE_GROWTH,
                () -> Stream.generate(() -> cl.buffer(Type.INT, 1))
                        .limit(200)
                        .toList()
                        .forEach(values -> queue.enqueue(tiny.with("values", values))
                                .enqueue(work)
                                .finish()));
    }
}
