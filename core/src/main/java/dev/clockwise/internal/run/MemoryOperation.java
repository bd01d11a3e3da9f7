package dev.clockwise.internal.run;

import dev.clockwise.internal.data.RepeatedData;
import dev.clockwise.internal.driver.Block;
import dev.clockwise.internal.driver.Enqueuer;
import dev.clockwise.internal.driver.HostPointer;
import dev.clockwise.trace.CommandInfo;
import dev.clockwise.trace.CommandKind;
import java.util.Locale;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A copy, fill, migration or pinned transfer: one driver call on memory that is known to be in range. */
public final class MemoryOperation implements Operation.OnDevice {
    private static final int MAX_PATTERN_BYTES = 128;

    private final CommandKind kind;
    private final @Nullable Resource source;
    private final Resource target;
    private final Resource[] resources;
    private final long bytes;
    private final Consumer<Enqueuer> call;

    private MemoryOperation(
            CommandKind kind, @Nullable Resource source, Resource target, long bytes, Consumer<Enqueuer> call) {
        this.kind = kind;
        this.source = source;
        this.target = target;
        this.resources = source == null ? new Resource[] {target} : new Resource[] {source, target};
        this.bytes = bytes;
        this.call = call;
    }

    private Operation unlessEmpty() {
        return bytes == 0 ? Marker.insteadOf(this) : this;
    }

    public static Operation copy(Memory source, Block from, Memory target, Block to) {
        return new MemoryOperation(
                        CommandKind.COPY,
                        source,
                        target,
                        from.bytes(),
                        enqueuer -> enqueuer.copy(source.handle(), from, target.handle(), to))
                .unlessEmpty();
    }

    /** Fills a buffer's block with an element, or an image's with a colour. */
    public static Operation fill(Memory target, Block block, byte[] value) {
        boolean driverCan = block.form() == Block.Form.IMAGE
                || (block.form() == Block.Form.LINEAR
                        && value.length <= MAX_PATTERN_BYTES
                        && Integer.bitCount(value.length) == 1);
        return driverCan
                ? fill(CommandKind.FILL, target, block, value).unlessEmpty()
                : HostTransfer.fill(target, block, new RepeatedData(value, block.bytes()));
    }

    static MemoryOperation fill(CommandKind kind, Memory target, Block block, byte[] pattern) {
        return new MemoryOperation(
                kind, null, target, block.bytes(), enqueuer -> enqueuer.fill(target.handle(), block, pattern));
    }

    public static Operation migrate(Memory memory, long bytes) {
        return new MemoryOperation(
                        CommandKind.MIGRATE, null, memory, bytes, enqueuer -> enqueuer.migrate(memory.handle()))
                .unlessEmpty();
    }

    /** Moves data to or from pinned memory, which the driver does by itself. */
    public static Operation pinnedTransfer(
            boolean toDevice, Memory memory, Block block, Mapping host, long hostOffset) {
        HostPointer pointer = HostPointer.to(host.bytes(), hostOffset);
        return new MemoryOperation(
                        toDevice ? CommandKind.WRITE : CommandKind.READ,
                        toDevice ? host : memory,
                        toDevice ? memory : host,
                        block.bytes(),
                        enqueuer -> enqueuer.transfer(toDevice, false, memory.handle(), block, pointer))
                .unlessEmpty();
    }

    @Override
    public Resource[] resources() {
        return resources;
    }

    @Override
    public String defaultName() {
        return kind.name().toLowerCase(Locale.ROOT);
    }

    @Override
    public CommandInfo describe(String name) {
        return new CommandInfo(kind, name, null, null, 0, bytes);
    }

    @Override
    public void enqueue(Enqueuer enqueuer) {
        call.accept(enqueuer);
    }

    @Override
    public boolean borrowsHostMemory() {
        return kind == CommandKind.READ || kind == CommandKind.WRITE;
    }

    @Override
    public @Nullable Resource pinned() {
        return kind == CommandKind.READ ? target : kind == CommandKind.WRITE ? source : null;
    }

    @Override
    public String toString() {
        return defaultName() + (source == null ? " of " : " from " + source + " to ") + target;
    }
}
