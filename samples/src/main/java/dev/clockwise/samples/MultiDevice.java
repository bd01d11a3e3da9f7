package dev.clockwise.samples;

import dev.clockwise.Buffer;
import dev.clockwise.Context;
import dev.clockwise.Device;
import dev.clockwise.Event;
import dev.clockwise.Kernel;
import dev.clockwise.Launch;
import dev.clockwise.Queue;
import dev.clockwise.Source;
import dev.clockwise.Type;
import dev.clockwise.profiling.Report;
import dev.clockwise.profiling.model.CommandStats;
import dev.clockwise.profiling.model.DeviceUse;
import dev.clockwise.profiling.model.Overlap;
import dev.clockwise.trace.Timing;
import dev.clockwise.trace.Units;
import java.nio.FloatBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import picocli.CommandLine;

@CommandLine.Command(name = "multi-device", description = "Why is the GPU as slow as the CPU when both run?")
final class MultiDevice extends Sample {
    private static final int STEPS = 100;
    private static final String KERNEL = """
            kernel void work(global const float* a, global const float* b, global float* out) {
                size_t i = get_global_id(0);
                float sum = 0;
                for (int step = 0; step < STEPS; step++) sum = sum * b[i] + a[i];
                out[i] = sum;
            }""";

    /** One device's queue and its slice of the work, which starts at {@code offset} in the host's arrays. */
    private record Share(Queue queue, Launch launch, Buffer<float[]> out, int offset) {}

    @Override
    Report run() {
        List<List<Device>> platforms = devicesByPlatform();
        int each = small ? 256 : 1 << 20;
        int total = each * platforms.stream().mapToInt(List::size).sum();
        float[] as = Data.random(total, 1);
        float[] bs = Data.random(total, 2);
        List<Context> opened = new ArrayList<>();
        try {
            platforms.forEach(devices ->
                    opened.add(Context.create(devices.stream().distinct().toList())));
            Context[] contexts = opened.toArray(Context[]::new);

            List<Share> shares = new ArrayList<>();
            for (int i = 0; i < contexts.length; i++) {
                shares.addAll(share(contexts[i], platforms.get(i), as, bs, shares.size() * each, each));
            }
            pass("Pass 1, all at once", shares, true, contexts);
            Report inTurn = pass("Pass 2, one after another", shares, false, contexts);
            pass("Pass 3, all at once again", shares, true, contexts);
            say("A host clock that is read after each finish() gives every device the time of the slowest before it.");

            heading("What the profiler finds in pass 2");
            sayFindings(inTurn);
            dealBySpeed(shares);
            shares.forEach(share -> check(share, as, bs));
            say("Every slice matches Java's result.");
            return inTurn;
        } finally {
            opened.forEach(Context::close);
        }
    }

    /** Returns all devices, the CPUs first; or the halves of the only one; or that one twice, for two queues. */
    private static List<List<Device>> devicesByPlatform() {
        List<Device> all = Device.all();
        if (all.size() == 1) {
            Device only = all.get(0);
            return List.of(only.maxParts() > 1 ? only.split(2) : List.of(only, only));
        }
        return List.copyOf(all.stream()
                .sorted(Comparator.comparing(Device::type).reversed())
                .collect(Collectors.groupingBy(
                        device ->
                                all.stream().filter(device::sharesPlatformWith).findFirst(),
                        LinkedHashMap::new,
                        Collectors.toList()))
                .values());
    }

    private static List<Share> share(Context cl, List<Device> devices, float[] as, float[] bs, int offset, int each) {
        int count = devices.size();
        Kernel work = cl.build(Source.of(KERNEL).define("STEPS", STEPS)).kernel("work");
        List<Buffer<float[]>> a = cl.buffer(Type.FLOAT, FloatBuffer.wrap(as, offset, count * each))
                .split(count);
        List<Buffer<float[]>> b = cl.buffer(Type.FLOAT, FloatBuffer.wrap(bs, offset, count * each))
                .split(count);
        List<Buffer<float[]>> out = cl.buffer(Type.FLOAT, (long) count * each).split(count);
        return IntStream.range(0, count)
                .mapToObj(i -> {
                    Queue queue = cl.newQueue(devices.get(i));
                    queue.enqueue(a.get(i).migrate())
                            .enqueue(b.get(i).migrate())
                            .enqueue(out.get(i).migrate())
                            .finish();
                    return new Share(
                            queue, work.with(a.get(i), b.get(i), out.get(i)).over(each), out.get(i), offset + i * each);
                })
                .toList();
    }

    private Report pass(String title, List<Share> shares, boolean atOnce, Context[] contexts) {
        Event[] events = new Event[shares.size()];
        Duration[] host = new Duration[shares.size()];
        Report report = profile(
                () -> {
                    long start = System.nanoTime();
                    for (int i = 0; atOnce && i < events.length; i++) {
                        events[i] = shares.get(i).queue.submit(shares.get(i).launch);
                        shares.get(i).queue.flush();
                    }
                    for (int i = 0; i < events.length; i++) {
                        if (!atOnce) {
                            start = System.nanoTime();
                            events[i] = shares.get(i).queue.submit(shares.get(i).launch);
                        }
                        shares.get(i).queue.finish();
                        host[i] = Duration.ofNanos(System.nanoTime() - start);
                    }
                },
                contexts);
        heading(title);
        row("", "host clock", "event", "before start");
        for (int i = 0; i < events.length; i++) {
            Timing timing = events[i].timing();
            row(
                    label(shares, i),
                    host[i],
                    timing.execution(),
                    timing.queueDelay().plus(timing.startDelay()));
        }
        report.overlaps().stream()
                .filter(pair -> pair.between() == Overlap.Between.DEVICES
                        || report.devices().size() == 1)
                .forEach(pair -> say(pair + "."));
        say(report.commands().stream().mapToLong(CommandStats::badTimestamps).sum()
                + " events disagree with the host's clock, to which they are mapped within "
                + Units.nanos((double) report.devices().stream()
                        .mapToLong(DeviceUse::clockErrorNanos)
                        .max()
                        .orElse(0)) + ".");
        return report;
    }

    private void dealBySpeed(List<Share> shares) {
        heading("The cure: warm up, time each device alone by its events, and deal out the work by speed");
        int pieces = (small ? 1 : 8) * shares.size();
        long[] nanos = shares.stream()
                .mapToLong(share ->
                        share.queue.submit(share.launch).timing().execution().toNanos())
                .toArray();
        int[] counts = new int[shares.size()];
        for (int piece = 0; piece < pieces; piece++) {
            counts[
                    IntStream.range(0, counts.length)
                            .boxed()
                            .min(Comparator.comparingLong(i -> (counts[i] + 1) * nanos[i]))
                            .orElseThrow()]++;
        }
        row(
                pieces + " pieces, equally and in turn",
                hostTime(() -> shares.forEach(
                        share -> enqueue(share, pieces / counts.length).finish())));
        row("at once, as " + Arrays.toString(counts), hostTime(() -> {
            IntStream.range(0, counts.length)
                    .forEach(i -> enqueue(shares.get(i), counts[i]).flush());
            shares.forEach(share -> share.queue.finish());
        }));
    }

    private static Queue enqueue(Share share, int times) {
        IntStream.range(0, times).forEach(i -> share.queue.enqueue(share.launch));
        return share.queue;
    }

    private static String label(List<Share> shares, int index) {
        return "device " + (index + 1) + ", " + shares.get(index).queue.device().type();
    }

    private static void check(Share share, float[] as, float[] bs) {
        float[] result = share.queue.read(share.out);
        for (int i = 0; i < result.length; i++) {
            double sum = 0;
            for (int step = 0; step < STEPS; step++) {
                sum = sum * bs[share.offset + i] + as[share.offset + i];
            }
            Data.check("The slice of " + share.queue, i, result[i], sum);
        }
    }
}
