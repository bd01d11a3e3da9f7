package dev.clockwise.internal.run;

import dev.clockwise.internal.driver.DeviceSpec;
import dev.clockwise.internal.driver.Driver;
import dev.clockwise.internal.driver.Handle;
import dev.clockwise.internal.util.Failures;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Scratch memory that waits for its next borrower. The oldest goes first when the pool is over its bounds. */
final class Pool {
    private static final int MAX_SPARES = 64;
    private static final long MAX_BYTES = 4L << 30;
    private static final int SHARE_OF_DEVICE = 8;
    private static final int SIZES_PER_DOUBLING = 8;
    private static final int SMALLEST = 1024;

    record Spare(Handle.Memory handle, Fences fences) {}

    private final Driver driver;
    private final long maxBytes;
    private final Deque<Spare> spares = new ArrayDeque<>();
    private long bytes;

    Pool(Driver driver, List<DeviceSpec> devices) {
        this.driver = driver;
        long smallestDevice =
                devices.stream().mapToLong(DeviceSpec::globalMemoryBytes).min().orElseThrow();
        this.maxBytes = Math.min(MAX_BYTES, smallestDevice / SHARE_OF_DEVICE);
    }

    /** Rounds up by an eighth at most, so that requests of nearly the same size share their memory. */
    static long sizeClass(long bytes) {
        long step = Math.max(SMALLEST, Long.highestOneBit(bytes) / SIZES_PER_DOUBLING);
        return (bytes + step - 1) / step * step;
    }

    @Nullable
    Spare take(long size) {
        for (Iterator<Spare> newestFirst = spares.descendingIterator(); newestFirst.hasNext(); ) {
            Spare spare = newestFirst.next();
            if (spare.handle.bytes() == size) {
                newestFirst.remove();
                bytes -= size;
                return spare;
            }
        }
        return null;
    }

    void keep(Spare spare) {
        spares.addLast(spare);
        bytes += spare.handle.bytes();
        shrinkTo(MAX_SPARES, maxBytes);
    }

    /** Frees all spares, and returns whether there were any. */
    boolean empty() {
        boolean hadSpares = !spares.isEmpty();
        shrinkTo(0, 0);
        return hadSpares;
    }

    private void shrinkTo(int count, long size) {
        Failures failures = new Failures();
        while (spares.size() > count || bytes > size) {
            Handle.Memory oldest = spares.removeFirst().handle;
            bytes -= oldest.bytes();
            failures.attempt(() -> driver.release(oldest));
        }
        failures.throwFirst();
    }
}
