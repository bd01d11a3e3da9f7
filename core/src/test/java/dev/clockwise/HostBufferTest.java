package dev.clockwise;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.clockwise.internal.util.Daemons;
import dev.clockwise.support.ForkedJvm;
import dev.clockwise.trace.CommandKind;
import dev.clockwise.trace.CommandRecord;
import dev.clockwise.trace.DeviceType;
import dev.clockwise.trace.ResourceKind;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HostBufferTest extends DeviceTest {
    @Test
    void aMappingSeesEarlierCommandsAndIsSeenByLaterOnes() {
        Buffer<int[]> values = cl.buffer(counting(6));
        Launch add = add(10, values);
        try (HostBuffer<int[]> mapped = queue.enqueue(add).map(values.range(2, 3))) {
            assertThat(mapped.toArray()).containsExactly(12, 13, 14);
            mapped.put(1, new int[] {-1}).setInt(2, mapped.getInt(0) * 2);
            assertThatIllegalStateException()
                    .isThrownBy(() -> queue.enqueue(add))
                    .withMessageContaining("mapped");
            for (long lane : new long[] {3, -1, 1L << 32}) {
                assertThatIllegalArgumentException().isThrownBy(() -> mapped.getInt(lane));
            }
            assertThatIllegalArgumentException().isThrownBy(() -> mapped.getFloat(0));
            assertThatIllegalArgumentException().isThrownBy(() -> mapped.put(2, new int[2]));
        }
        assertThat(cl.newQueue().read(values)).containsExactly(10, 11, 12, -1, 24, 15);
    }

    @Test
    void threadsMayMapOneBufferForReadingAtOnce() {
        Buffer<int[]> values = cl.buffer(counting(1024));
        List<Buffer<int[]>> views = List.of(values, values, values.slice(0, 512), values.slice(0, 8));
        views.stream()
                .map(view -> CompletableFuture.runAsync(
                        () -> {
                            Queue own = cl.newQueue();
                            for (int i = 0; i < 500; i++) {
                                try (HostBuffer<int[]> mapped = own.mapForReading(view)) {
                                    assertThat(mapped.getInt(7)).isEqualTo(7);
                                }
                            }
                        },
                        task -> new Thread(task).start()))
                .toList()
                .forEach(CompletableFuture::join);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2})
    void slicesThatStartTogetherCanBeMappedAndUsed(int devices) {
        try (Context own =
                Context.create(cl.device().split(Math.min(devices, cl.device().maxParts())))) {
            Buffer<int[]> whole = own.buffer(counting(4096));
            Kernel add = own.build(Source.of(KERNELS)).kernel("add");
            Buffer<int[]> longer = whole.slice(1024, 2048);
            int expected = 1024 + 7;
            for (Buffer<int[]> slice : List.of(longer, whole.slice(1024, 8), longer.slice(0, 16), longer)) {
                try (HostBuffer<int[]> mapped =
                        own.queue().enqueue(add.with(1, slice).over(8)).map(slice.range(2, 6))) {
                    assertThat(mapped.getInt(5)).isEqualTo(++expected);
                    mapped.setInt(5, ++expected);
                }
                assertThat(own.queue().read(slice)[7]).isEqualTo(expected);
            }
            assertThat(own.queue().read(whole.range(1024 + 7, 2))).containsExactly(expected, 1024 + 8);
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void mappingsThatStartTogetherCanBeClosedInARow(boolean shared) {
        Buffer<int[]> values = cl.buffer(counting(1024));
        if (shared) {
            assertThat(Jocl.handle(queue)).isNotNull();
        }
        Recorder recorder = Recorder.on(cl);
        for (int round = 0; round < 20; round++) {
            List<HostBuffer<int[]>> open = Stream.of(8, 1024, 16, 512)
                    .map(length -> queue.mapForReading(values.range(0, length)))
                    .toList();
            assertThat(open)
                    .allSatisfy(mapped -> assertThat(mapped.toArray()).isEqualTo(counting((int) mapped.length())));
            open.forEach(HostBuffer::close);
        }
        assertThat(queue.enqueue(add(1, values)).read(values)).startsWith(1, 2);
        cl.close();
        assertThat(recorder.commands)
                .filteredOn(record -> record.command().kind() == CommandKind.UNMAP)
                .hasSize(80)
                .noneMatch(CommandRecord::failed);
    }

    @Test
    void aMapBehindAKernelHoldsUpNoOtherQueuesUseOfTheBuffer() throws InterruptedException {
        assumeLongLoops();
        int cores = cl.device().computeUnits();
        assumeTrue(cl.device().type() == DeviceType.CPU && cores > 1, "the device has no core to spare for a read");
        List<Buffer<int[]>> halves = cl.buffer(counting(6 << 20)).split(2);
        Event busy = queue.submit(busyFor(Duration.ofSeconds(2)).split(cores).get(0));
        CompletableFuture<Void> mapped = CompletableFuture.runAsync(
                () -> queue.mapForReading(halves.get(0)).close());
        Thread.sleep(100);
        assertThat(cl.newQueue().read(halves.get(1))[0]).isEqualTo(3 << 20);
        assertThat(busy.isDone()).isFalse();
        mapped.join();
    }

    @Test
    void aKernelMayWriteBesideAMappedSlice() {
        List<Buffer<int[]>> halves = cl.buffer(Type.INT, 2048).split(2);
        try (HostBuffer<int[]> mapped = queue.map(halves.get(0))) {
            mapped.setInt(1023, 5);
            queue.enqueue(add(1, halves.get(1))).finish();
        }
        assertThat(queue.read(halves.get(0))).endsWith(0, 5);
        assertThat(queue.read(halves.get(1))).containsOnly(1);
    }

    @Test
    void memoryThatIsGoneCannotBeTouched() {
        Buffer<float[]> values = cl.buffer(Type.FLOAT, 1 << 20);
        HostBuffer<float[]> mapped = queue.mapForReading(values);
        HostBuffer<float[]> pinned = cl.pinned(Type.FLOAT, 1 << 20).range(5, 10);
        assertThatIllegalStateException()
                .isThrownBy(() -> mapped.setFloat(0, 1))
                .withMessageContaining("for reading");
        values.close();
        assertThatIllegalStateException().isThrownBy(() -> mapped.getFloat(0)).withMessageContaining("closed");
        cl.close();
        assertThatIllegalStateException().isThrownBy(pinned::toArray);
    }

    @Test
    void holdsEveryWidthOfNumber() {
        HostBuffer<byte[]> bytes = cl.pinned(Type.CHAR2, 1);
        HostBuffer<short[]> shorts = cl.pinned(Type.SHORT2, 1);
        HostBuffer<long[]> longs = cl.pinned(Type.LONG2, 1);
        HostBuffer<double[]> doubles = cl.pinned(Type.DOUBLE2, 1);
        bytes.setByte(1, (byte) -2);
        shorts.setShort(1, (short) -300);
        longs.setLong(1, Long.MIN_VALUE);
        doubles.setDouble(1, Math.PI);
        assertThat(bytes.toArray()).containsExactly(0, bytes.getByte(1)).contains(-2);
        assertThat(shorts.toArray()).containsExactly(0, shorts.getShort(1)).contains(-300);
        assertThat(longs.toArray()).containsExactly(0, longs.getLong(1)).contains(Long.MIN_VALUE);
        assertThat(doubles.toArray()).containsExactly(0, doubles.getDouble(1)).contains(Math.PI);
    }

    @Test
    void aRangeCountsLanesFromItsOwnStart() {
        HostBuffer<short[]> whole = cl.pinned(Type.SHORT2, 3);
        HostBuffer<short[]> middle = whole.range(1, 1);
        middle.setShort(1, (short) 7);
        whole.setShort(2, (short) 5);
        assertThat(whole.toArray()).containsExactly(0, 0, 5, 7, 0, 0);
        assertThat(middle.getShort(0)).isEqualTo((short) 5);
        assertThatIllegalArgumentException().isThrownBy(() -> middle.getShort(2));
    }

    @ParameterizedTest
    @ValueSource(ints = {1_048_576, 1_500_001, 36_000_003})
    void aLargeCopyFillsExactlyItsPart(int length) {
        int[] values = counting(length);
        HostBuffer<int[]> pinned = cl.pinned(Type.INT, length + 6L).put(3, values);
        assertThat(Arrays.mismatch(pinned.get(3, new int[length]), values)).isEqualTo(-1);
        assertThat(pinned.get(0, new int[5])).containsExactly(0, 0, 0, 0, 1);
        assertThat(pinned.get(length + 2L, new int[4])).containsExactly(length - 1, 0, 0, 0);
    }

    @Test
    void aRecordThatRefusesItsNumbersEndsALargeCopyWithItsOwnException() {
        record Positive(int a, int b, int c) {
            Positive {
                if (a <= 0) {
                    throw new ArithmeticException("not positive");
                }
            }
        }
        Positive[] values = new Positive[500_000];
        Arrays.setAll(values, i -> new Positive(i + 1, i, -i));
        HostBuffer<Positive[]> pinned =
                cl.pinned(Type.struct(Positive.class), values.length + 1L).put(0, values);
        assertThatExceptionOfType(ArithmeticException.class).isThrownBy(pinned::toArray);
        assertThat(Arrays.mismatch(pinned.get(0, new Positive[values.length]), values))
                .isEqualTo(-1);
    }

    @Test
    void closingTheContextUnderALargeCopyWaitsForItsThreads() throws InterruptedException {
        HostBuffer<int[]> pinned = cl.pinned(Type.INT, 8 << 20);
        int[] values = counting(8 << 20);
        CountDownLatch started = new CountDownLatch(1);
        CompletableFuture<Throwable> ended = CompletableFuture.supplyAsync(() -> catchThrowable(() -> {
            while (true) {
                pinned.put(0, values);
                started.countDown();
            }
        }));
        started.await();
        cl.close();
        assertThat(ended.join()).isInstanceOf(IllegalStateException.class).hasMessageContaining("closed");
        assertThat(clockwiseThreads()).isEmpty();
    }

    @Test
    void pendingPinnedTransfersTakeNoThreadAndKeepTheirMemory() {
        Buffer<int[]> values = cl.buffer(Type.INT, 1000);
        HostBuffer<int[]> source = cl.pinned(Type.INT, 1000).put(0, counting(1000));
        HostBuffer<int[]> target = cl.pinned(Type.INT, 1000);
        queue.enqueue(busyFor(Duration.ofMillis(200)));
        for (int i = 0; i < 1000; i++) {
            queue.enqueue(values.range(i, 1).upload(source.range(i, 1)));
        }
        source.close();
        // Where a status query blocks, the poller makes it.
        assertThat(clockwiseThreads()).isSubsetOf("clockwise-poller");
        queue.enqueue(values.download(target)).finish();

        assertThat(target.toArray()).isEqualTo(counting(1000));
        assertThat(cl.resources().handles(ResourceKind.PINNED)).isOne();
    }

    @Test
    void borrowedMemoryComesBackWithoutAWait() throws InterruptedException {
        Buffer<int[]> values = cl.buffer(Type.INT, 1);
        for (int i = 0; i < 400; i++) {
            try (HostBuffer<int[]> source = cl.pinned(Type.INT, 1).put(0, new int[] {i})) {
                queue.enqueue(values.upload(source)).flush();
            }
            Thread.sleep(1);
        }
        assertThat(cl.resources().handles(ResourceKind.PINNED)).isLessThan(200);
        assertThat(cl.resources().handles(ResourceKind.EVENT)).isLessThan(100);
        assertThat(queue.read(values)).containsExactly(399);
        assertThat(cl.resources().handles(ResourceKind.PINNED)).isZero();
    }

    @Test
    void pendingArrayTransfersShareOneThreadAndKeepTheirOrder() {
        Buffer<int[]> values = cl.buffer(Type.INT, 1);
        Launch add = add(1, values);
        int[] carried = new int[1];
        for (int i = 0; i < 300; i++) {
            queue.enqueue(values.upload(carried)).enqueue(add).enqueue(values.download(carried));
        }
        assertThat(clockwiseThreads()).containsExactly("clockwise-queue");
        queue.finish();
        assertThat(carried).containsExactly(300);
    }

    /** A write that got past the close would end the JVM, since memory of this size goes back to the system at once. */
    @Test
    void closingUnderThreadsThatWriteNumberByNumberStopsEachWithAnException() throws Exception {
        int length = 10_000_000;
        for (int round = 0; round < 5; round++) {
            HostBuffer<int[]> pinned = cl.pinned(Type.INT, length);
            CountDownLatch busy = new CountDownLatch(3);
            Runnable writer = () -> {
                for (long i = 0; true; i++) {
                    pinned.setInt(i * 1021 % length, 1);
                    if (i == 300_000) {
                        busy.countDown();
                    }
                }
            };
            List<CompletableFuture<Throwable>> writers = Stream.generate(() -> CompletableFuture.supplyAsync(
                            () -> catchThrowable(writer::run), task -> new Thread(task).start()))
                    .limit(3)
                    .toList();
            busy.await();
            pinned.close();
            assertThat(writers)
                    .allSatisfy(ended -> assertThat(ended.get())
                            .isInstanceOf(IllegalStateException.class)
                            .hasMessageContaining("closed"));
        }
    }

    static final class ClosedUnderItsOpener {
        private static final int LENGTH = 1 << 24;

        public static void main(String[] arguments) throws Exception {
            try (Context cl = Context.create()) {
                CompletableFuture<HostBuffer<int[]>> compiled = new CompletableFuture<>();
                CompletableFuture<Void> loop = CompletableFuture.runAsync(
                        () -> {
                            HostBuffer<int[]> pinned = cl.pinned(Type.INT, LENGTH);
                            long start = System.nanoTime();
                            while (System.nanoTime() - start < 400_000_000) {
                                increment(pinned, 10_000);
                            }
                            compiled.complete(pinned);
                            while (true) {
                                increment(pinned, Integer.MAX_VALUE - 100_000);
                            }
                        },
                        task -> new Thread(task).start());
                HostBuffer<int[]> pinned = compiled.get();
                Thread.sleep(20);
                pinned.close();
                System.out.println(catchThrowable(loop::join));
            }
        }

        private static void increment(HostBuffer<int[]> values, int times) {
            for (int i = 0; i < times; i++) {
                int lane = i & (LENGTH - 1);
                values.setInt(lane, values.getInt(lane) + 1);
            }
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"-XX:+UseG1GC", "-Xint"})
    void closingUnderTheCompiledLoopOfTheThreadThatOpenedItStopsThatToo(String option) throws Exception {
        for (int trial = 0; trial < Integer.getInteger("trials", 1); trial++) {
            assertThat(ForkedJvm.of(ClosedUnderItsOpener.class)
                            .options(option)
                            .run()
                            .lastLine())
                    .contains("IllegalStateException", "it is closed");
        }
    }

    /** Reads and writes arrays while a kernel that their context knows nothing of has the device. */
    static final class TransfersBehindAKernel extends DeviceTest {
        public static void main(String[] arguments) throws Exception {
            TransfersBehindAKernel hog = new TransfersBehindAKernel();
            hog.openContext();
            Launch busy = hog.busyFor(Duration.ofMillis(1500));
            try (Context cl = Context.create()) {
                List<Buffer<int[]>> buffers = Stream.of(100, 100_000, 1_000_000)
                        .map(length -> cl.buffer(counting(length)))
                        .toList();
                Event running = hog.queue.submit(busy);
                hog.queue.flush();
                Thread.sleep(50);
                List<Thread> transfers = buffers.stream()
                        .flatMap(buffer -> Stream.<Runnable>of(
                                () -> cl.newQueue().read(buffer),
                                () -> cl.newQueue().write(buffer, counting((int) buffer.length()))))
                        .map(Thread.ofPlatform()::start)
                        .toList();
                Thread.sleep(100);
                long before = collections();
                // A collection that a pinned array keeps from running is skipped or waits; neither may happen.
                System.gc();
                System.out.println("collected: " + (collections() > before && !running.isDone()));
                transfers.forEach(Daemons::join);
            }
            hog.closeContext();
        }

        private static long collections() {
            return ManagementFactory.getGarbageCollectorMXBeans().stream()
                    .mapToLong(bean -> bean.getCollectionCount())
                    .sum();
        }
    }

    @Test
    void transfersBehindAKernelDoNotStallCollection() throws Exception {
        assertThat(ForkedJvm.of(TransfersBehindAKernel.class)
                        .options("-XX:+UseParallelGC")
                        .run()
                        .lastLine())
                .isEqualTo("collected: true");
    }
}
