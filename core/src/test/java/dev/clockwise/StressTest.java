package dev.clockwise;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.clockwise.error.ClException;
import dev.clockwise.internal.driver.Gate;
import dev.clockwise.internal.util.Polling;
import dev.clockwise.support.ForkedJvm;
import dev.clockwise.support.ProcessMemory;
import dev.clockwise.trace.Listener;
import dev.clockwise.trace.Subscription;
import dev.clockwise.trace.Units;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Eight threads, some of them virtual, work on one context at random, and in every third round a driver call throws an {@code Error}. Set the property {@code stress.seconds} for a longer run. */
class StressTest {
    private static final int THREADS = 8;
    private static final int SECONDS = Integer.getInteger("stress.seconds", 4);
    private static final int ROUND_MILLIS = 1000;

    @Test
    @Timeout(value = 1, unit = TimeUnit.HOURS)
    void randomWorkMatchesItsModelAndNothingGrows() throws Exception {
        ForkedJvm jvm = ForkedJvm.of(StressTest.class)
                .options("-Xms256m", "-Xmx256m", "-XX:+AlwaysPreTouch", "-Dstress.seconds=" + SECONDS);
        String output = jvm.run().successfulOutput();
        System.out.print(output);
        assertThat(output).contains("operations");
    }

    public static void main(String[] arguments) throws Exception {
        List<Long> resident = new ArrayList<>();
        long operations = 0;
        for (int round = 0; round < SECONDS * 1000 / ROUND_MILLIS; round++) {
            operations += round(round);
            assertThat(DeviceTest.clockwiseThreads()).isEmpty();
            System.gc();
            ProcessMemory.resident().ifPresent(resident::add);
        }
        assertThat(Thread.activeCount()).isLessThan(20);
        if (resident.size() >= 60) {
            List<Long> second = resident.subList(resident.size() / 4, resident.size() / 2);
            assertThat(Collections.min(resident.subList(3 * resident.size() / 4, resident.size())))
                    .isLessThan(Collections.max(second) + (32 << 20));
        }
        System.out.println(operations + " operations; resident memory by tenths: "
                + IntStream.range(0, Math.min(10, resident.size()))
                        .mapToObj(i -> Units.bytes(resident.get(i * resident.size() / Math.min(10, resident.size()))))
                        .toList());
    }

    /** Ends by closing the context under the threads. */
    private static long round(int round) throws Exception {
        AtomicBoolean strikes = new AtomicBoolean();
        Context cl = Contexts.on(List.of(Poses.real()), (call, body) -> {
            // A release that is not made would be a leak that no caller could mend.
            if (!call.name().startsWith("RELEASE") && strikes.getAndSet(false)) {
                throw new OutOfMemoryError("injected");
            }
            return Gate.OPEN.pass(call, body);
        });
        Kernel add = cl.build(Source.of(DeviceTest.KERNELS)).kernel("add");
        AtomicReference<Buffer<int[]>> contested = new AtomicReference<>(cl.buffer(Type.INT, 64));
        AtomicBoolean closing = new AtomicBoolean();
        List<CompletableFuture<Long>> workers = IntStream.range(0, THREADS)
                .mapToObj(i -> new Worker(cl, add, contested, new Random(100L * round + i)))
                .map(worker -> CompletableFuture.supplyAsync(
                        () -> worker.runUntil(closing),
                        (worker.random.nextBoolean() ? Thread.ofVirtual() : Thread.ofPlatform())::start))
                .toList();
        Thread.sleep(ROUND_MILLIS);
        closing.set(true);
        if (round % 3 == 2) {
            strikes.set(true);
            Thread.sleep(round % 20);
        }
        Throwable thrown = catchThrowable(cl::close);
        if (thrown != null) {
            assertThat(thrown).hasStackTraceContaining("injected");
        }
        long operations = 0;
        for (CompletableFuture<Long> worker : workers) {
            operations += worker.get(60, TimeUnit.SECONDS);
        }
        assertThat(cl.resources().handles()).isEmpty();
        return operations;
    }

    private static final class Worker {
        private final Context cl;
        private final Kernel add;
        private final AtomicReference<Buffer<int[]>> contested;
        private final Random random;
        private Queue queue;
        private Buffer<int[]> buffer;
        private int[] model = new int[1];

        Worker(Context cl, Kernel add, AtomicReference<Buffer<int[]>> contested, Random random) {
            this.cl = cl;
            this.add = add;
            this.contested = contested;
            this.random = random;
            this.queue = cl.queue();
            this.buffer = cl.buffer(model);
        }

        long runUntil(AtomicBoolean closing) {
            long operations = 0;
            try {
                for (; ; operations++) {
                    step();
                }
            } catch (IllegalStateException | ClException | CompletionException | OutOfMemoryError e) {
                if (!closing.get()) {
                    throw e;
                }
                assertThat(e)
                        .satisfiesAnyOf(
                                closed -> assertThat(closed).hasStackTraceContaining("closed"),
                                error -> assertThat(error).hasStackTraceContaining("injected"));
                return operations;
            }
        }

        private void step() {
            int offset = random.nextInt(model.length);
            int length = random.nextInt(model.length - offset + 1);
            int amount = random.nextInt(100);
            switch (random.nextInt(14)) {
                case 0, 1 -> queue.enqueue(adding(amount));
                case 2 -> queue.submit(adding(amount)).future().join();
                case 3 -> {
                    Arrays.fill(model, offset, offset + length, amount);
                    Region<int[]> range = buffer.range(offset, length);
                    int[] data = Arrays.copyOfRange(model, offset, offset + length);
                    queue = amount % 3 == 0
                            ? queue.write(range, data)
                            : queue.enqueue(amount % 3 == 1 ? range.upload(data) : range.fill(amount));
                }
                case 4, 5 ->
                    assertThat(Arrays.mismatch(queue.read(buffer), model)).isEqualTo(-1);
                case 6 -> {
                    try (HostBuffer<int[]> mapped = queue.map(buffer)) {
                        assertThat(mapped.getInt(offset)).isEqualTo(model[offset]);
                        mapped.setInt(offset, amount);
                        model[offset] = amount;
                    }
                }
                case 7 -> replaceBuffer();
                case 8 -> switchQueue();
                case 9 -> {
                    UserEvent gate = cl.userEvent();
                    queue.enqueue(adding(amount).after(gate));
                    gate.complete();
                }
                case 10 -> {
                    try (Subscription profiling = cl.listen(new Listener() {})) {
                        queue.enqueue(adding(amount));
                        profiling.poll();
                    }
                }
                case 11, 12 -> throughArena(offset, length, amount);
                default -> useWhatOthersClose();
            }
        }

        @SuppressWarnings("MustBeClosedChecker") // its close may be refused at first
        private void throughArena(int offset, int length, int amount) {
            Arrays.fill(model, offset, offset + length, amount);
            boolean confined = amount % 2 == 0;
            Arena arena = confined ? Arena.ofConfined() : Arena.ofShared();
            try {
                MemorySegment all = arena.allocate(JAVA_INT, model.length);
                MemorySegment part = arena.allocateFrom(JAVA_INT, Arrays.copyOfRange(model, offset, offset + length));
                // A confined arena's commands would be refused whenever another thread's user event is open.
                if (confined) {
                    queue.write(buffer.range(offset, length), part).read(buffer, all);
                } else {
                    queue.enqueue(buffer.range(offset, length).upload(part))
                            .submitUntimed(buffer.download(all))
                            .await();
                }
                assertThat(all.mismatch(MemorySegment.ofArray(model))).isEqualTo(-1);
            } finally {
                // After an exception, a transfer may still have it for a moment.
                Polling.until(() -> catchThrowable(arena::close) == null);
            }
        }

        private Launch adding(int amount) {
            Arrays.setAll(model, i -> model[i] + amount);
            // One group size, or a CPU driver would compile for every length.
            return add.with(amount, buffer).over(model.length).inGroupsOf(1);
        }

        private void replaceBuffer() {
            int length = 1 + random.nextInt(random.nextInt(8) == 0 ? 200_000 : 300);
            int kept = Math.min(length, model.length);
            boolean pooled = random.nextBoolean();
            Buffer<int[]> next = pooled ? cl.scratch(Type.INT, length) : cl.buffer(Type.INT, length);
            if (pooled) {
                queue.enqueue(next.fill(0));
            }
            queue.enqueue(buffer.range(0, kept).copyTo(next.range(0, kept)));
            buffer.close();
            buffer = next;
            model = Arrays.copyOf(model, length);
        }

        private void switchQueue() {
            Queue next = queue.equals(cl.queue()) ? cl.newQueue() : cl.queue();
            next.enqueue(Command.marker().after(queue.submit(Command.marker())));
            queue.close();
            queue = next;
        }

        private void useWhatOthersClose() {
            Buffer<int[]> theirs = contested.get();
            try {
                assertThat(queue.read(theirs)).containsOnly(0);
            } catch (IllegalStateException e) {
                assertThat(e).hasMessageContaining("closed");
            }
            contested.getAndSet(cl.buffer(Type.INT, 64)).close();
        }
    }
}
