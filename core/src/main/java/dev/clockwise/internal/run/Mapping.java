package dev.clockwise.internal.run;

import static java.util.Objects.requireNonNull;

import dev.clockwise.internal.driver.Block;
import dev.clockwise.internal.driver.Enqueuer;
import dev.clockwise.internal.transfer.Route;
import dev.clockwise.internal.util.Failures;
import dev.clockwise.trace.CommandInfo;
import dev.clockwise.trace.CommandKind;
import dev.clockwise.trace.Timing;
import dev.clockwise.trace.Units;
import java.nio.ByteBuffer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Device memory that the host can reach. The application reaches it through {@link GuardedBytes} alone. */
public final class Mapping extends Resource {
    private final Lane lane;
    private final Memory memory;
    private final ByteBuffer bytes;
    private final boolean ownsMemory;
    private final GuardedBytes guarded;

    private Mapping(Lane lane, Memory memory, ByteBuffer bytes, boolean ownsMemory) {
        super(lane.engine, memory);
        this.lane = lane;
        this.memory = memory;
        this.bytes = bytes;
        this.ownsMemory = ownsMemory;
        this.guarded = new GuardedBytes(this, bytes);
    }

    /** Maps a linear block after all that the queue holds. With {@code ownsMemory}, closing it closes the memory. */
    public static Mapping open(Lane lane, Memory memory, Block block, boolean writable, boolean ownsMemory) {
        if (block.bytes() > Integer.MAX_VALUE) {
            throw new IllegalArgumentException("Cannot map " + Units.bytes(block.bytes()) + " of " + memory
                    + ": a mapping must be under 2 GiB. Map a range(offset, length) at a time.");
        }
        Map map = new Map(
                memory,
                block,
                writable,
                bytes -> lane.engine.locked(() -> {
                    lane.hold();
                    memory.countMapping(1);
                    return register(new Mapping(lane, memory, bytes, ownsMemory));
                }));
        return Failures.orUndo(
                () -> {
                    lane.runBlocking(new Order(map));
                    return requireNonNull(map.result);
                },
                () -> {
                    if (map.result != null) {
                        map.result.close();
                    }
                });
    }

    public GuardedBytes guarded() {
        return guarded;
    }

    ByteBuffer bytes() {
        return bytes;
    }

    @Override
    public void close() {
        if (ownsMemory) {
            memory.close();
        } else {
            super.close();
        }
    }

    @Override
    void onClose() {
        guarded.close();
    }

    @Override
    protected void free() {
        guarded.awaitEnd();
        memory.countMapping(-1);
        lane.drop();
        if (bytes.capacity() == 0) {
            return;
        }
        if (lane.isShared() && lane.isClosed()) {
            // Freeing the queue would wait for the unmap, with the lock held and behind the application's commands.
            lane.side.run(new Unmap(memory, bytes));
        } else {
            lane.issuer.issueNow(new Unmap(memory, bytes), true);
            memory.fences().addAllOf(lane);
        }
    }

    @Override
    Stream<String> describeTree() {
        return ownsMemory ? Stream.empty() : super.describeTree();
    }

    @Override
    public String toString() {
        return ownsMemory ? memory.toString() : "a mapping of " + memory;
    }

    private static final class Map implements Operation.OnHost {
        private final Memory memory;
        private final Block block;
        private final boolean writable;
        private final Function<ByteBuffer, Mapping> wrap;
        private @Nullable Mapping result;

        Map(Memory memory, Block block, boolean writable, Function<ByteBuffer, Mapping> wrap) {
            this.memory = memory;
            this.block = block;
            this.writable = writable;
            this.wrap = wrap;
        }

        @Override
        public Resource[] resources() {
            return new Resource[] {memory};
        }

        @Override
        public boolean allowsMappedMemory() {
            return true;
        }

        @Override
        public String defaultName() {
            return "map";
        }

        @Override
        public CommandInfo describe(String name) {
            return new CommandInfo(CommandKind.MAP, name, null, null, 0, block.bytes());
        }

        @Override
        public Ordering ordering() {
            return Ordering.AFTER_ALL;
        }

        /** It would keep the buffer's other maps, and so its large transfers, waiting for this queue's kernels. */
        @Override
        public boolean canQueueBehind() {
            return false;
        }

        @Override
        public @Nullable Timing run(Route route) {
            if (result != null) {
                // An earlier attempt mapped the memory and then failed.
                result.engine.runLocked(result::markClosed);
            }
            if (block.bytes() == 0) {
                result = wrap.apply(ByteBuffer.allocateDirect(0));
                return route.nothing();
            }
            Enqueuer enqueuer = route.begin();
            Memory through = memory.mappedThrough();
            Block range = Block.linear(1, memory.offset() - through.offset() + block.firstByte(), block.bytes());
            result = wrap.apply(enqueuer.map(through.handle(), range, true, writable));
            return route.end(enqueuer);
        }
    }
}
