package dev.clockwise.tools.cli;

import dev.clockwise.Buffer;
import dev.clockwise.Command;
import dev.clockwise.Context;
import dev.clockwise.Image;
import dev.clockwise.Queue;
import dev.clockwise.Region;
import dev.clockwise.Type;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** A buffer or image that was made for a parameter, with the contents that it starts from. */
final class DeviceData<A> {
    /** A multiple of every device's alignment for slices. */
    private static final int GUARD_BYTES = 64 * 1024;
    /** As a floating-point number of any width this is ordinary, so that arithmetic on it shows. */
    private static final byte GUARD = 0x3F;

    final String name;
    final Region<A> region;

    private final MemorySegment initial;
    private final Supplier<Region<A>> twin;
    private final List<Region<byte[]>> guards;

    private DeviceData(
            String name,
            Region<A> region,
            MemorySegment initial,
            Supplier<Region<A>> twin,
            List<Region<byte[]>> guards) {
        this.name = name;
        this.region = region;
        this.initial = initial;
        this.twin = twin;
        this.guards = guards;
    }

    /** Makes a buffer between two guards, which show a write just outside it that would otherwise pass unseen. */
    static <A> DeviceData<A> buffer(Context cl, String name, Type<A> type, MemorySegment initial) {
        long bytes = initial.byteSize();
        Buffer<byte[]> whole = cl.buffer(Type.UCHAR, bytes + 2 * GUARD_BYTES);
        cl.queue().enqueue(whole.fill(GUARD));
        return new DeviceData<>(
                name,
                whole.slice(GUARD_BYTES, bytes).as(type),
                initial,
                () -> cl.buffer(type, bytes / type.bytes()),
                List.of(whole.range(0, GUARD_BYTES), whole.range(GUARD_BYTES + bytes, GUARD_BYTES)));
    }

    static <A> DeviceData<A> image(Context cl, String name, Image<A> image, MemorySegment initial) {
        return new DeviceData<>(name, image, initial, () -> cl.image(image.format(), image.shape()), List.of());
    }

    void reset(Queue queue) {
        queue.write(region, initial);
    }

    /** Returns a command that resets it without the host. */
    Command restorer(Queue queue) {
        Region<A> pristine = twin.get();
        queue.write(pristine, initial);
        return pristine.copyTo(region);
    }

    /** Returns its present contents, if they are not those that it started with. */
    Optional<MemorySegment> changedContents(Queue queue, Arena arena) {
        MemorySegment now = arena.allocate(initial.byteSize());
        queue.read(region, now);
        return now.mismatch(initial) < 0 ? Optional.empty() : Optional.of(now);
    }

    void requireGuardsIntact(Queue queue, String kernel) {
        byte[] intact = new byte[GUARD_BYTES];
        Arrays.fill(intact, GUARD);
        for (Region<byte[]> guard : guards) {
            if (!Arrays.equals(queue.read(guard), intact)) {
                throw new IllegalArgumentException(
                        guard.equals(guards.getFirst())
                                ? kernel + " writes before the start of " + name + ". Check its indexes."
                                : kernel + " writes past the end of " + name + ". Give a larger --length " + name
                                        + "=N, or check --range and the scalars.");
            }
        }
    }
}
