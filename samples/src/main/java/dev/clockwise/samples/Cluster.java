package dev.clockwise.samples;

import dev.clockwise.Buffer;
import dev.clockwise.Context;
import dev.clockwise.Device;
import dev.clockwise.Kernel;
import dev.clockwise.Source;
import dev.clockwise.Type;
import dev.clockwise.error.ClException;
import dev.clockwise.profiling.Profiler;
import dev.clockwise.profiling.Report;
import dev.clockwise.profiling.model.CommandStats;
import dev.clockwise.trace.CommandKind;
import dev.clockwise.trace.Units;
import java.io.IOException;
import java.nio.IntBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import picocli.CommandLine;

@CommandLine.Command(name = "cluster", description = "Deal one job out over the devices of several servers.")
final class Cluster extends Sample {
    private static final String KERNEL = """
        kernel void scramble(int rounds, global uint* values) {
            uint x = values[get_global_id(0)];
            for (int i = 0; i < rounds; i++) x = (x ^ (x >> 13)) * 1664525u + 1013904223u;
            values[get_global_id(0)] = x;
        }""";

    private static final int GROUP = 32;
    private static final int ROUNDS = 200;

    /** The trial is this part of the job. */
    private static final int TRIAL_PART = 16;

    @CommandLine.Option(
            names = "--patience",
            paramLabel = "SECONDS",
            description = "How long to wait for a device (${DEFAULT-VALUE}).")
    int patience = 120;

    /** Each device has a context of its own, since they share no data. */
    private record Node(Context cl, Kernel kernel) {
        /** Starts on some values, which it replaces with their results. */
        void start(IntBuffer values) {
            try (Buffer<int[]> share = cl.scratch(Type.UINT, values.remaining())) {
                cl.queue()
                        .enqueue(share.upload(values))
                        .enqueue(kernel.with(ROUNDS, share).over(share.length()).inGroupsOf(GROUP))
                        .enqueue(share.download(values))
                        .flush();
            }
        }
    }

    @Override
    Report run() throws IOException, InterruptedException {
        int[] input = new Random(1).ints(small ? 1 << 12 : 1 << 22).toArray();
        List<Context> contexts = new ArrayList<>();
        try {
            devices().forEach(device -> contexts.add(Context.create(device)));
            List<Node> nodes = contexts.stream()
                    .map(cl -> new Node(cl, cl.build(Source.of(KERNEL)).kernel("scramble")))
                    .toList();
            int[] shares = shares(speeds(nodes, input), input.length);
            int[] output = input.clone();
            Report report = deal(nodes, shares, output);
            check(input, output);
            say("All " + input.length + " results match Java's.");
            sayTimes(report, nodes, shares);
            return report;
        } catch (ClException e) {
            throw new IOException("The job failed: " + e.getMessage(), e);
        } finally {
            contexts.forEach(this::close);
        }
    }

    private List<Device> devices() {
        List<Device> remote =
                Device.all().stream().filter(device -> device.info().isRemote()).toList();
        say(remote.isEmpty() ? "No server is set up (see docs/cluster.md), so this machine's devices stand in." : "");
        return remote.isEmpty() ? Device.all() : remote;
    }

    /** Times a trial on each device by the host's clock, since the network is a part of its speed. */
    private double[] speeds(List<Node> nodes, int[] input) throws IOException, InterruptedException {
        heading("A trial on each device alone, after one to warm up");
        double[] speeds = new double[nodes.size()];
        for (int i = 0; i < speeds.length; i++) {
            for (int trial = 0; trial < 2; trial++) {
                int[] values = Arrays.copyOf(input, input.length / TRIAL_PART);
                long start = System.nanoTime();
                nodes.get(i).start(IntBuffer.wrap(values));
                await(nodes.get(i));
                speeds[i] = 1e9 * values.length / (double) (System.nanoTime() - start);
            }
            say(String.format(
                    Locale.ROOT,
                    "  device %d: %.0f values a second on %s",
                    i + 1,
                    speeds[i],
                    nodes.get(i).cl.device().name()));
        }
        return speeds;
    }

    /** Returns whole groups of values in proportion to the speeds. */
    private static int[] shares(double[] speeds, int values) {
        int[] shares = new int[speeds.length];
        double speedLeft = Arrays.stream(speeds).sum();
        int groupsLeft = values / GROUP;
        for (int i = 0; i < shares.length; i++) {
            int groups = i == shares.length - 1 ? groupsLeft : (int) Math.round(groupsLeft * speeds[i] / speedLeft);
            shares[i] = groups * GROUP;
            groupsLeft -= groups;
            speedLeft -= speeds[i];
        }
        return shares;
    }

    private Report deal(List<Node> nodes, int[] shares, int[] values) throws IOException, InterruptedException {
        heading("The job, on all devices at once");
        try (Profiler profiler = Profiler.attach(nodes.stream().map(Node::cl).toArray(Context[]::new))) {
            for (int i = 0, offset = 0; i < shares.length; offset += shares[i++]) {
                nodes.get(i).start(IntBuffer.wrap(values, offset, shares[i]));
            }
            for (Node node : nodes) {
                await(node);
            }
            return profiler.report();
        }
    }

    private void await(Node node) throws IOException, InterruptedException {
        if (!node.cl.queue().finish(Duration.ofSeconds(patience))) {
            throw new IOException(node.cl.device().name() + " has not answered for " + patience + " s");
        }
    }

    /** The failure that led here is the one to report. */
    private void close(Context cl) {
        try {
            cl.close();
        } catch (ClException e) {
            say("Closed after a failure: " + cl.device().name());
        }
    }

    private static void check(int[] input, int[] output) {
        IntStream.range(0, input.length).parallel().forEach(index -> {
            int x = input[index];
            for (int i = 0; i < ROUNDS; i++) {
                x = (x ^ (x >>> 13)) * 1664525 + 1013904223;
            }
            if (x != output[index]) {
                throw new IllegalStateException("Result " + index + " is " + output[index] + ", not " + x);
            }
        });
    }

    private void sayTimes(Report report, List<Node> nodes, int[] shares) {
        row("", "values", "kernels", "network");
        for (int i = 0; i < nodes.size(); i++) {
            String device = report.devices().get(i).name();
            Map<Boolean, Long> nanos = report.commands().stream()
                    .filter(row -> row.device().equals(device))
                    .collect(Collectors.partitioningBy(
                            row -> row.kind() == CommandKind.KERNEL, Collectors.summingLong(CommandStats::totalNanos)));
            row(
                    "device " + (i + 1),
                    shares[i],
                    Duration.ofNanos(nanos.getOrDefault(true, 0L)),
                    Duration.ofNanos(nanos.getOrDefault(false, 0L)));
        }
        say("The job took " + Units.time(report.wallTime())
                + ". On a remote device, writes and reads are the network's time.");
    }
}
