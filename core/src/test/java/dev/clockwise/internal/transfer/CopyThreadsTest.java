package dev.clockwise.internal.transfer;

import static org.assertj.core.api.Assertions.assertThat;

import dev.clockwise.internal.data.HostData;
import dev.clockwise.internal.data.Scalar;
import dev.clockwise.internal.data.VectorLayout;
import java.lang.foreign.MemorySegment;
import java.lang.ref.WeakReference;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.Test;

class CopyThreadsTest {
    private static final int BYTES = 4 << 20;

    private final CopyThreads threads = new CopyThreads();

    @Test
    void aCopyThatNoThreadCameForEndsAndLetsGoOfItsData() {
        Semaphore stall = new Semaphore(0);
        for (int i = 0; i < 100; i++) {
            threads.offer(stall::acquireUninterruptibly, BYTES);
        }
        try {
            WeakReference<byte[]> data = copied();
            System.gc();
            assertThat(data.get() == null).isTrue();
        } finally {
            stall.release(Integer.MAX_VALUE);
            threads.close();
        }
    }

    private WeakReference<byte[]> copied() {
        byte[] data = new byte[BYTES];
        Copy copy = new Copy(HostData.of(new VectorLayout(Scalar.CHAR, 1), data, true), 1, false);
        MemorySegment memory = MemorySegment.ofArray(new byte[BYTES]).fill((byte) 7);
        RingCopier.copyWhole(copy, memory, threads);
        assertThat(data[BYTES - 1]).isEqualTo((byte) 7);
        return new WeakReference<>(data);
    }
}
