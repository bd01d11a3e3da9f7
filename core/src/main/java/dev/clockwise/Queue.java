package dev.clockwise;

import static java.util.Objects.requireNonNull;

import dev.clockwise.internal.driver.Block;
import dev.clockwise.internal.memory.Mapping;
import dev.clockwise.internal.queue.CommandQueue;
import dev.clockwise.internal.queue.CommandSpec;
import dev.clockwise.internal.queue.Tracking;
import dev.clockwise.internal.transfer.MapOperation;
import java.lang.foreign.MemorySegment;
import java.time.Duration;

/**
 * Runs commands on one device.
 *
 * <p>A plain launch needs no native event, unless a profiler is attached. The queue collects those as work
 * goes on, and holds back a host that is {@value #MAX_LIVE_EVENTS} of them ahead.
 *
 * <p>When a command fails, so does all that depends on it, which on an in-order queue is all that follows. The next {@link
 * #finish}, read, write or map throws the failure, and the queue is then usable again. Where threads share a queue, each whose command was dropped gets the failure.
 *
 * <p>A virtual thread parks in every wait.
 */
public final class Queue implements AutoCloseable {
    /** The most native events that one queue keeps at a time. */
    public static final int MAX_LIVE_EVENTS = CommandQueue.MAX_LIVE_EVENTS;

    final CommandQueue commands;

    private final Context context;
    private final boolean isDefault;

    Queue(Context context, CommandQueue commands, boolean isDefault) {
        this.context = context;
        this.commands = commands;
        this.isDefault = isDefault;
    }

    /** Returns the context that owns it. */
    public Context context() {
        return context;
    }

    /** Returns the device that it feeds. */
    public Device device() {
        return new Device(commands.device());
    }

    /** Returns whether each command waits for the one before it. */
    public boolean isInOrder() {
        return commands.info().inOrder();
    }

    /** Enqueues a command without waiting for it. */
    public Queue enqueue(Command command) {
        commands.submit(command.spec, Tracking.NONE);
        return this;
    }

    /** Enqueues a command without waiting for it, and returns its event. */
    public Event submit(Command command) {
        return new Event(requireNonNull(commands.submit(command.spec, Tracking.TIMESTAMPS)));
    }

    /** Enqueues a command without waiting for it, and returns an event that is only to be waited for or depended on. That costs less than timestamps. */
    public Event submitUntimed(Command command) {
        return new Event(requireNonNull(commands.submit(command.spec, Tracking.COMPLETION)));
    }

    /** Has the driver start on what is enqueued. Waiting does this by itself. */
    public Queue flush() {
        commands.flush();
        return this;
    }

    /** Waits for all that is enqueued. An interrupt does not end the wait and is kept; see {@link #finish(Duration)}. */
    public Queue finish() {
        commands.finish();
        return this;
    }

    /** Waits for all that is enqueued, and returns false if the time ran out first. */
    public boolean finish(Duration timeout) throws InterruptedException {
        return commands.finish(timeout);
    }

    /** Writes an array after all earlier commands, and returns once it has arrived. See {@link Region} for its size. */
    public <A> Queue write(Region<A> target, A source) {
        return transfer(true, target, requireNonNull(source));
    }

    /** Writes an NIO buffer after all earlier commands, and returns once it has arrived. */
    public Queue write(Region<?> target, java.nio.Buffer source) {
        return transfer(true, target, source);
    }

    /** Writes a segment after all earlier commands, and returns once it has arrived. */
    public Queue write(Region<?> target, MemorySegment source) {
        return transfer(true, target, source);
    }

    /** Reads into a new array after all earlier commands. */
    public <A> A read(Region<A> source) {
        String remedy = "read it in parts with read(buffer.range(offset, length))";
        return read(source, source.type.newArray(source.length(), source, remedy));
    }

    /** Reads into an array after all earlier commands, and returns that array. */
    public <A> A read(Region<A> source, A into) {
        transfer(false, source, requireNonNull(into));
        return into;
    }

    /** Reads into an NIO buffer after all earlier commands. */
    public Queue read(Region<?> source, java.nio.Buffer into) {
        return transfer(false, source, into);
    }

    /** Reads into a segment after all earlier commands. */
    public Queue read(Region<?> source, MemorySegment into) {
        return transfer(false, source, into);
    }

    private Queue transfer(boolean toDevice, Region<?> region, Object data) {
        commands.runBlocking(new CommandSpec(region.transfer(toDevice, true, data)));
        return this;
    }

    /**
     * Maps a buffer or a {@linkplain Buffer#range range}, after all earlier commands. No command may use the
     * buffer until the mapping is closed, and mappings may overlap only if all are for reading.
     */
    public <A> HostBuffer<A> map(Region<A> region) {
        return map(region, Mapping.Mode.READ_WRITE);
    }

    /** Maps as {@link #map} does, but spares the copy back to the device. */
    public <A> HostBuffer<A> mapForReading(Region<A> region) {
        return map(region, Mapping.Mode.READ);
    }

    private <A> HostBuffer<A> map(Region<A> region, Mapping.Mode mode) {
        if (region.block.form() != Block.Form.LINEAR) {
            throw new IllegalArgumentException(
                    "Cannot map " + region + ": only a buffer or a range is mapped. Read it instead.");
        }
        region.memory.requireOwner(context.nativeContext);
        Mapping mapping = MapOperation.map(context.queues, commands, region.memory, region.block, mode);
        return new HostBuffer<>(context.transfers, mapping, region.type, mapping.segment());
    }

    /** Finishes the queue and, unless it is the context's default, releases it. It does not wait for an open {@link UserEvent}: what that holds still runs once it is completed. Closing twice is harmless. */
    @Override
    public void close() {
        commands.close(!isDefault);
    }

    @Override
    public String toString() {
        return commands + " on " + commands.device().info().name();
    }
}
