package dev.clockwise;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.clockwise.internal.util.Polling;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class SegmentTest extends DeviceTest {
    @TempDir
    Path folder;

    enum Kind {
        CONFINED,
        SHARED,
        HEAP,
        FILE
    }

    private MemorySegment segment(Kind kind, Arena confined, int ints) throws IOException {
        long bytes = (long) Integer.BYTES * ints;
        return switch (kind) {
            // At an odd address, since no alignment is asked for.
            case CONFINED -> confined.allocate(bytes + 1).asSlice(1);
            case SHARED -> Arena.ofAuto().allocate(bytes);
            case HEAP -> MemorySegment.ofArray(new long[ints + 1]).asSlice(3, bytes);
            case FILE -> {
                try (FileChannel file = FileChannel.open(
                        Files.createTempFile(folder, "data", ""), StandardOpenOption.READ, StandardOpenOption.WRITE)) {
                    yield file.map(FileChannel.MapMode.READ_WRITE, 0, bytes, confined);
                }
            }
        };
    }

    @ParameterizedTest
    @EnumSource(Kind.class)
    void everyKindGoesInAndOutByEveryPath(Kind kind) throws IOException {
        try (Context discrete = Context.create(Poses.discreteGpu());
                Arena arena = Arena.ofConfined()) {
            for (int ints : new int[] {0, 3, 50_000, 700_001, 3_000_001}) {
                MemorySegment source = segment(kind, arena, ints)
                        .copyFrom(MemorySegment.ofArray(counting(ints)))
                        .asReadOnly();
                MemorySegment target = segment(kind, arena, ints);
                for (Context context : List.of(cl, discrete)) {
                    Queue own = context.queue();
                    Buffer<int[]> made = context.buffer(Type.INT, source);
                    own.read(made, target.fill((byte) 9));
                    assertThat(target.mismatch(source))
                            .as("made and read, %d", ints)
                            .isEqualTo(-1);
                    own.enqueue(made.fill(0))
                            .write(made, source)
                            .enqueue(made.download(target.fill((byte) 9)))
                            .finish();
                    assertThat(target.mismatch(source))
                            .as("written and downloaded, %d", ints)
                            .isEqualTo(-1);
                    own.enqueue(made.fill(0)).submit(made.upload(source)).await();
                    try (HostBuffer<int[]> mapped = own.map(made)) {
                        assertThat(mapped.segment().mismatch(source))
                                .as("uploaded, %d", ints)
                                .isEqualTo(-1);
                        mapped.segment().fill((byte) 0);
                        mapped.put(0, source).get(0, target.fill((byte) 9));
                    }
                    assertThat(target.mismatch(source))
                            .as("put and got, %d", ints)
                            .isEqualTo(-1);
                    made.close();
                }
            }
        }
    }

    @Test
    void aSegmentMappingAndPinnedMemoryMayBeOverTwoGibibytes() {
        long length = (1L << 29) + 1024;
        assumeTrue(cl.device().maxAllocationBytes() >= 4 * length, "the device has no such buffers");
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment data = arena.allocate(JAVA_INT, length);
            data.setAtIndex(JAVA_INT, length - 1, 7);
            Buffer<int[]> huge = cl.buffer(Type.INT, data);
            try (HostBuffer<int[]> mapped = queue.map(huge)) {
                mapped.setInt(length - 2, mapped.getInt(length - 1) + 1);
            }
            queue.read(huge, data);
            assertThat(data.asSlice(4 * (length - 3)).toArray(JAVA_INT)).containsExactly(0, 8, 7);
            try (HostBuffer<int[]> pinned = cl.pinned(Type.INT, length)) {
                queue.enqueue(huge.download(pinned)).finish();
                assertThat(pinned.segment().mismatch(data)).isEqualTo(-1);
            }
        }
    }

    @ParameterizedTest
    @CsvSource({"4,true", "4,false", "3000000,true", "3000000,false"})
    void aClosedArenaIsRefusedEverywhere(int ints, boolean shared) {
        Buffer<int[]> values = cl.buffer(counting(ints));
        HostBuffer<int[]> pinned = cl.pinned(Type.INT, ints);
        MemorySegment segment;
        ByteBuffer view;
        Command upload;
        try (Arena arena = shared ? Arena.ofShared() : Arena.ofConfined()) {
            segment = arena.allocate(JAVA_INT, ints);
            view = segment.asByteBuffer().order(ByteOrder.nativeOrder());
            upload = values.upload(view);
        }
        List<Runnable> uses = List.of(
                () -> queue.write(values, segment),
                () -> queue.write(values, view),
                () -> queue.write(values, view.asIntBuffer()),
                () -> queue.read(values, segment),
                () -> queue.read(values, view),
                () -> cl.buffer(Type.INT, segment),
                () -> cl.buffer(Type.INT, view),
                () -> queue.enqueue(upload),
                () -> queue.submit(values.download(segment)),
                () -> pinned.put(0, view),
                () -> pinned.get(0, segment));
        assertThat(uses)
                .allSatisfy(use -> assertThatIllegalStateException()
                        .isThrownBy(use::run)
                        .withMessageContaining("its arena is closed"));
        assertThat(Arrays.mismatch(queue.read(values), counting(ints))).isEqualTo(-1);
    }

    @Test
    @SuppressWarnings("MustBeClosedChecker") // its close is refused at first
    void anArenaThatIsClosedUnderTransfersGivesAnExceptionToOneSide() throws InterruptedException {
        for (int ints : new int[] {1000, 500_000, 4_000_000}) {
            Buffer<int[]> values = cl.buffer(Type.INT, ints);
            Arena arena = Arena.ofShared();
            MemorySegment segment = arena.allocate(64 << 20).asSlice(0, 4L * ints);
            CompletableFuture<Throwable> transfers = CompletableFuture.supplyAsync(() -> catchThrowable(() -> {
                while (true) {
                    queue.write(values, segment).read(values, segment);
                }
            }));
            Thread.sleep(20);
            Polling.until(() -> catchThrowable(arena::close) == null);
            assertThat(transfers.join())
                    .isInstanceOf(IllegalStateException.class)
                    .hasMessageContaining("closed");
        }
    }

    @Test
    void aConfinedArenaMustStayOpenUntilItsTransferIsWaitedFor() {
        Buffer<int[]> values = cl.buffer(Type.INT, 1);
        try (Arena arena = Arena.ofConfined()) {
            queue.enqueue(values.upload(arena.allocate(JAVA_INT)))
                    .submit(Command.marker())
                    .await();
        }
        queue.finish();
        try (Arena arena = Arena.ofConfined()) {
            queue.enqueue(values.download(arena.allocate(JAVA_INT)));
        }
        assertThatIllegalStateException()
                .isThrownBy(queue::finish)
                .withMessageContaining("closed before anything had waited");
        assertThat(queue.read(values)).containsExactly(0);
    }

    @Test
    void aConfinedArenaIsRefusedWhereItsOwnerCannotDoTheWork() {
        Buffer<int[]> values = cl.buffer(Type.INT, 1);
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment segment = arena.allocate(JAVA_INT);
            assertThat(CompletableFuture.supplyAsync(() -> catchThrowable(() -> queue.write(values, segment)))
                            .join())
                    .isInstanceOf(IllegalStateException.class)
                    .hasMessageContaining("confined to another thread");
            queue.enqueue(values.fill(1).after(cl.userEvent()));
            assertThatIllegalStateException()
                    .isThrownBy(() -> queue.enqueue(values.upload(segment)))
                    .withMessageContainingAll("user event", "ofShared");
        }
    }

    @Test
    void aSegmentOfTheWrongSizeOrReadOnlyIsRefused() {
        Buffer<int[]> values = cl.buffer(Type.INT, 2);
        MemorySegment segment = Arena.ofAuto().allocate(12);
        assertThatIllegalArgumentException()
                .isThrownBy(() -> queue.write(values, segment))
                .withMessageContaining("3 elements");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> cl.buffer(Type.INT, segment.asSlice(1)))
                .withMessageContaining("11 bytes");
        assertThatIllegalArgumentException()
                .isThrownBy(() -> queue.read(values, segment.asSlice(4).asReadOnly()))
                .withMessageContaining("read-only MemorySegment");
    }

    @Test
    void aMappingsSegmentEndsWithIt() {
        Buffer<int[]> values = cl.buffer(counting(8));
        HostBuffer<int[]> mapped = queue.mapForReading(values.range(2, 4));
        MemorySegment view = mapped.range(1, 2).segment();
        MemorySegment pinned = cl.pinned(Type.INT, 2).segment().copyFrom(view);
        assertThat(view.isReadOnly()).isTrue();
        assertThat(queue.read(cl.buffer(Type.INT, pinned))).containsExactly(3, 4);
        mapped.close();
        assertThatIllegalStateException().isThrownBy(() -> view.get(JAVA_INT, 0));
        assertThatIllegalStateException().isThrownBy(mapped::segment);
        cl.close();
        assertThatIllegalStateException().isThrownBy(() -> pinned.get(JAVA_INT, 0));
    }

    @Test
    void aWriteSeesWhatAPendingDownloadPutsInPinnedMemory() {
        HostBuffer<int[]> pinned = cl.pinned(Type.INT, 1);
        Buffer<int[]> target = cl.buffer(Type.INT, 1);
        queue.enqueue(busyFor(Duration.ofMillis(50)))
                .enqueue(cl.buffer(new int[] {5}).download(pinned));
        assertThat(queue.write(target, pinned.segment()).read(target)).containsExactly(5);
    }
}
