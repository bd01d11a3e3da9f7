package dev.clockwise;

import static org.assertj.core.api.Assertions.assertThat;

import dev.clockwise.trace.CommandRecord;
import dev.clockwise.trace.Listener;
import dev.clockwise.trace.ResourceKind;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.IntBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Transfers of direct buffers that do not block. */
class DirectBufferTest extends DeviceTest {
    @Test
    void smallDirectTransfersDoNotWaitAndKeepTheirMemory() {
        Buffer<int[]> values = cl.buffer(Type.INT, 1 << 16);
        Launch add = add(1, values);
        IntBuffer carried = direct(1 << 16, ByteOrder.nativeOrder()).asIntBuffer();
        UserEvent gate = cl.userEvent();
        queue.enqueue(Command.marker().after(gate));
        for (int i = 0; i < 20; i++) {
            queue.enqueue(values.upload(carried)).enqueue(add).enqueue(values.download(carried));
        }
        // Nothing but the queue refers to this one.
        queue.enqueue(
                values.range(1, 1).upload(direct(1, ByteOrder.nativeOrder()).putInt(0, 7)));
        System.gc();
        gate.complete();
        assertThat(queue.read(values.range(0, 2))).containsExactly(20, 7);
        assertThat(carried.get(carried.limit() - 1)).isEqualTo(20);
    }

    @ParameterizedTest
    @CsvSource({"1,true", "1,false", "3000000,true", "3000000,false"})
    void aWriteSeesWhatAPendingDownloadPutsInItsDirectBuffer(int length, boolean inOrder) {
        Queue own = inOrder ? queue : cl.newOutOfOrderQueue(cl.device());
        Buffer<int[]> source = cl.buffer(new int[] {0x01010101});
        Buffer<int[]> target = cl.buffer(Type.INT, length);
        // The other byte order, so that the write has to be staged.
        ByteBuffer carried = direct(length, ByteOrder.BIG_ENDIAN);
        own.enqueue(busyFor(Duration.ofMillis(50)))
                .enqueue(Command.barrier())
                .enqueue(source.download(carried.slice(0, Integer.BYTES).order(ByteOrder.nativeOrder())))
                .enqueue(Command.barrier())
                .enqueue(target.upload(carried));
        assertThat(own.read(target.range(0, 1))).containsExactly(0x01010101);
    }

    private static ByteBuffer direct(int ints, ByteOrder order) {
        return ByteBuffer.allocateDirect(Integer.BYTES * ints).order(order);
    }

    @Test
    void aWriteOnAnotherQueueSeesADownloadThatItComesAfter() {
        Buffer<int[]> target = cl.buffer(Type.INT, 1);
        ByteBuffer carried = direct(1, ByteOrder.nativeOrder());
        Event later = queue.enqueue(busyFor(Duration.ofMillis(50)))
                .enqueue(cl.buffer(new int[] {5}).download(carried))
                .submit(Command.marker());
        assertThat(cl.newQueue()
                        .enqueue(Command.marker().after(later))
                        .write(target, carried)
                        .read(target))
                .containsExactly(5);
    }

    @Test
    void theyBlockOnAQueueThatJoclShares() {
        Buffer<int[]> values = cl.buffer(new int[] {7});
        Launch busy = busyFor(Duration.ofMillis(50));
        ByteBuffer carried = direct(1, ByteOrder.nativeOrder());
        Jocl.handle(queue);
        queue.enqueue(busy).enqueue(values.download(carried));
        assertThat(carried.getInt(0)).isEqualTo(7);
        queue.enqueue(busy).enqueue(values.upload(carried.putInt(0, 1)));
        carried.putInt(0, 2);
        assertThat(queue.read(values)).containsExactly(1);
    }

    @Test
    void theyKeepTheirOrderOnAnOutOfOrderQueue() {
        int length = 1 << 16;
        Queue free = cl.newOutOfOrderQueue(cl.device());
        Buffer<int[]> values = cl.buffer(new int[length]);
        IntBuffer in = direct(length, ByteOrder.nativeOrder()).asIntBuffer();
        IntBuffer out = direct(length, ByteOrder.nativeOrder()).asIntBuffer();
        for (int i = 1; i <= 200; i++) {
            free.enqueue(values.upload(in.put(0, i).put(length - 1, i)))
                    .enqueue(values.download(out))
                    .finish();
            assertThat(List.of(out.get(0), out.get(length - 1))).containsOnly(i);
        }
    }

    @Test
    void aPendingPinnedTransferDoesNotKeepScratchFromBeingReused() {
        HostBuffer<int[]> pinned = cl.pinned(Type.INT, 1);
        for (int i = 0; i < 30; i++) {
            try (Buffer<int[]> scratch = cl.scratch(Type.INT, 1 << 18)) {
                Region<int[]> first = scratch.range(0, 1);
                queue.enqueue(first.upload(pinned)).submit(first.download(pinned));
            }
        }
        assertThat(cl.resources().bytes(ResourceKind.BUFFER)).isEqualTo(1 << 20);
    }

    @Test
    void aHostThatIsFarAheadIsHeldBack() {
        Buffer<int[]> values = cl.buffer(Type.INT, 1);
        Command upload = values.upload(direct(1, ByteOrder.nativeOrder()));
        Event busy = queue.submit(busyFor(Duration.ofSeconds(1)));
        for (int i = 0; i <= Queue.MAX_LIVE_EVENTS; i++) {
            queue.enqueue(upload);
        }
        assertThat(busy.isDone()).isTrue();
    }

    @Test
    void aListenerStillGetsTheirContents() {
        List<CommandRecord> records = new ArrayList<>();
        Buffer<int[]> values = cl.buffer(counting(8));
        cl.listen(new Listener() {
            @Override
            public void commandFinished(CommandRecord record) {
                records.add(record);
            }
        });
        queue.enqueue(values.download(direct(8, ByteOrder.nativeOrder()))).finish();
        assertThat(records)
                .singleElement()
                .satisfies(record -> assertThat(record.contents().bytes()).isEqualTo(32));
    }
}
