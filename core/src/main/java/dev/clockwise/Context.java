package dev.clockwise;

import static java.util.Objects.requireNonNull;

import dev.clockwise.error.ClException;
import dev.clockwise.error.NoDeviceException;
import dev.clockwise.internal.context.NativeContext;
import dev.clockwise.internal.context.Owned;
import dev.clockwise.internal.data.HostData;
import dev.clockwise.internal.driver.DeviceSpec;
import dev.clockwise.internal.driver.Gate;
import dev.clockwise.internal.driver.Handle;
import dev.clockwise.internal.memory.Allocation;
import dev.clockwise.internal.memory.Allocator;
import dev.clockwise.internal.memory.Mapping;
import dev.clockwise.internal.program.Draft;
import dev.clockwise.internal.program.ProgramBuilder;
import dev.clockwise.internal.program.ProgramCache;
import dev.clockwise.internal.queue.CommandQueue;
import dev.clockwise.internal.queue.ContextQueues;
import dev.clockwise.internal.transfer.NewMemory;
import dev.clockwise.internal.transfer.Transfers;
import dev.clockwise.trace.Activity;
import dev.clockwise.trace.Contents;
import dev.clockwise.trace.Listener;
import dev.clockwise.trace.Resources;
import dev.clockwise.trace.Subscription;
import java.lang.foreign.MemorySegment;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * One or more devices of a platform, and the owner of every queue, program, buffer and image made from it. Closing it is
 * all the clean-up that a program needs.
 *
 * <p>New memory is ready for any queue, and making it does not wait for work that is already enqueued. An allocation that
 * does not fit throws {@link dev.clockwise.error.OutOfDeviceMemoryException}.
 *
 * <p>An {@code Error}, such as a full heap or stack, that strikes while the context is changing its state stops it: pending
 * commands and later calls throw a {@link ClException}, and closing still releases everything.
 */
public final class Context implements AutoCloseable {
    final NativeContext nativeContext;
    final ContextQueues queues;
    final Transfers transfers;
    private final ProgramBuilder compiler;

    private final NewMemory newMemory;

    private final Queue defaultQueue;
    private final AtomicInteger queuesMade = new AtomicInteger();
    private final Map<Sampler, Owned<Handle.Sampler>> samplers = new HashMap<>();

    Context(NativeContext nativeContext) {
        for (DeviceSpec device : nativeContext.devices()) {
            device.timebase().measureOnce(nativeContext.driver(), nativeContext.handle(), device);
        }
        Allocator allocator = new Allocator(nativeContext);
        this.nativeContext = nativeContext;
        this.queues = new ContextQueues(nativeContext, allocator);
        this.transfers = new Transfers(nativeContext);
        this.newMemory = new NewMemory(nativeContext, allocator, queues, transfers);
        this.compiler = new ProgramBuilder(
                nativeContext.driver(), nativeContext.handle(), nativeContext.devices(), ProgramCache.configured());
        this.defaultQueue = new Queue(this, openQueue(nativeContext.devices().get(0), true, "default queue"), true);
        queues.guardExit();
    }

    /**
     * Opens the best device that works: a discrete GPU, else an integrated one, an accelerator or a CPU. The property {@code
     * clockwise.device} or the variable {@code CLOCKWISE_DEVICE} narrows the choice, as {@link Device#matching} describes.
     *
     * @throws NoDeviceException saying what to install or choose
     */
    public static Context create() {
        return Contexts.onFirstThatWorks(DeviceChoice.candidates(), Gate.OPEN);
    }

    /** Opens one device. */
    public static Context create(Device device) {
        return create(List.of(device));
    }

    /** Opens devices of one platform, which then share programs and memory. The default queue feeds the first. */
    public static Context create(List<Device> devices) {
        return Contexts.on(devices, Gate.OPEN);
    }

    /** Returns whether {@link #create()} would find a device. Never throws. */
    public static boolean isAvailable() {
        try {
            return !DeviceChoice.candidates().isEmpty();
        } catch (ClException | LinkageError e) {
            return false;
        }
    }

    /** Returns the default queue's device. */
    public Device device() {
        return defaultQueue.device();
    }

    /** Returns all its devices. */
    public List<Device> devices() {
        return nativeContext.devices().stream().map(Device::new).toList();
    }

    /** Returns the default queue, which is in order and lasts as long as the context. */
    public Queue queue() {
        nativeContext.requireOpen();
        return defaultQueue;
    }

    /** Makes another in-order queue for the default device. */
    public Queue newQueue() {
        return newQueue(device());
    }

    /** Makes an in-order queue for one of the context's devices. */
    public Queue newQueue(Device device) {
        return newQueue(device, true);
    }

    /**
     * Makes a queue whose commands are ordered only by {@link Command#after} and {@link Command#barrier}. Its blocking reads,
     * writes and maps still come after all earlier commands.
     */
    public Queue newOutOfOrderQueue(Device device) {
        return newQueue(device, false);
    }

    private Queue newQueue(Device device, boolean inOrder) {
        if (!devices().contains(device)) {
            throw new IllegalArgumentException(device + " is not a device of this context, which has " + devices());
        }
        return new Queue(this, openQueue(device.spec, inOrder, nextQueueName()), false);
    }

    String nextQueueName() {
        return "queue " + queuesMade.incrementAndGet();
    }

    private CommandQueue openQueue(DeviceSpec device, boolean inOrder, String name) {
        return nativeContext
                .listeners()
                .timed(Activity.ALLOCATE, "queue", null, () -> queues.create(device, inOrder, name));
    }

    /**
     * Builds source for all devices of the context, or loads the result of an earlier build from the program cache.
     *
     * @throws dev.clockwise.error.BuildException with the compiler's messages
     */
    public Program build(Source source) {
        long start = nativeContext.listeners().clock();
        Draft draft = new Draft(source.recipe);
        try {
            return queues.building(() -> new Program(this, draft, compiler.build(draft)));
        } finally {
            Contents contents = start == 0 ? null : draft.identity().contents(nativeContext.salt());
            nativeContext.listeners().spanOf(Activity.BUILD, draft.name(), null, start, contents);
        }
    }

    /** Makes a buffer of {@code float} with a copy of the values. */
    public Buffer<float[]> buffer(float[] values) {
        return buffer(Type.FLOAT, values);
    }

    /** Makes a buffer of {@code double} with a copy of the values. */
    public Buffer<double[]> buffer(double[] values) {
        return buffer(Type.DOUBLE, values);
    }

    /** Makes a buffer of {@code long} with a copy of the values. */
    public Buffer<long[]> buffer(long[] values) {
        return buffer(Type.LONG, values);
    }

    /** Makes a buffer of {@code int} with a copy of the values. */
    public Buffer<int[]> buffer(int[] values) {
        return buffer(Type.INT, values);
    }

    /** Makes a buffer of {@code short} with a copy of the values. */
    public Buffer<short[]> buffer(short[] values) {
        return buffer(Type.SHORT, values);
    }

    /** Makes a buffer of {@code char} with a copy of the values. */
    public Buffer<byte[]> buffer(byte[] values) {
        return buffer(Type.CHAR, values);
    }

    /** Makes a buffer of {@linkplain Type#struct structs} with a copy of the records. */
    public <R extends Record> Buffer<R[]> buffer(R[] records) {
        return buffer(new Type<R[]>(Structs.layoutOf(records.getClass().componentType())), records);
    }

    /** Makes a buffer of zeros. */
    public <A> Buffer<A> buffer(Type<A> type, long length) {
        return buffer(type, length, Access.READ_WRITE);
    }

    /** Makes a buffer of zeros that kernels may use only as stated. */
    public <A> Buffer<A> buffer(Type<A> type, long length, Access access) {
        Allocation memory = newMemory.zeroed(access.flag, type.bytes(length), Buffer.describing(type, length));
        return new Buffer<>(this, memory, type, length, access);
    }

    /** Makes a buffer with a copy of an array. */
    public <A> Buffer<A> buffer(Type<A> type, A values) {
        return buffer(type, values, Access.READ_WRITE);
    }

    /** Makes a buffer with a copy of an array, which kernels may use only as stated. */
    public <A> Buffer<A> buffer(Type<A> type, A values, Access access) {
        return copyOf(type, requireNonNull(values), access);
    }

    /** Makes a buffer with a copy of an NIO buffer, from its position to its limit. */
    public <A> Buffer<A> buffer(Type<A> type, java.nio.Buffer values) {
        return copyOf(type, values, Access.READ_WRITE);
    }

    /** Makes a buffer with a copy of a segment, whose bytes are as the device sees them. */
    public <A> Buffer<A> buffer(Type<A> type, MemorySegment values) {
        return buffer(type, values, Access.READ_WRITE);
    }

    /** Makes a buffer with a copy of a segment, which kernels may use only as stated. */
    public <A> Buffer<A> buffer(Type<A> type, MemorySegment values, Access access) {
        return copyOf(type, values, access);
    }

    private <A> Buffer<A> copyOf(Type<A> type, Object values, Access access) {
        HostData data = HostData.of(type.layout, values, false);
        long length = data.bytes() / type.bytes();
        Allocation memory = newMemory.copyOf(access.flag, type.bytes(), data, Buffer.describing(type, length));
        return new Buffer<>(this, memory, type, length, access);
    }

    /**
     * Borrows a buffer with undefined contents from the context's pool, to which closing it gives it back. That may be done
     * while commands on it are pending: the next borrower's commands come after them.
     */
    public <A> Buffer<A> scratch(Type<A> type, long length) {
        Allocation memory = newMemory.scratch(type.bytes(length), Buffer.describing(type, length));
        return new Buffer<>(this, memory, type, length, Access.READ_WRITE);
    }

    /** Makes zeroed host memory that the device can transfer at full speed while kernels run. */
    public <A> HostBuffer<A> pinned(Type<A> type, long length) {
        Mapping mapping = newMemory.pinned(type.bytes(length), () -> "pinned " + type + "[" + length + "]");
        return new HostBuffer<>(transfers, mapping, type, mapping.segment());
    }

    /** Makes an image of zeros. */
    public <A> Image<A> image(ImageFormat<A> format, ImageShape shape) {
        return image(format, shape, Access.READ_WRITE);
    }

    /** Makes an image of zeros that kernels may use only as stated. */
    public <A> Image<A> image(ImageFormat<A> format, ImageShape shape, Access access) {
        nativeContext.devices().forEach(shape::requireFits);
        Allocation memory = newMemory.image(
                access.flag, format.spec(shape), Image.whole(format, shape), Image.describing(format, shape));
        return new Image<>(this, memory, format, shape, access);
    }

    /** Makes an event that the application completes. */
    public UserEvent userEvent() {
        return new UserEvent(queues.userEvent());
    }

    Owned<Handle.Sampler> sampler(Sampler sampler) {
        return nativeContext.atomically(() -> {
            nativeContext.requireOpen();
            return samplers.computeIfAbsent(sampler, key -> key.create(nativeContext));
        });
    }

    /** Returns the native handles and bytes that are live, by kind. After {@link #close} there are none. */
    public Resources resources() {
        return nativeContext.driver().resources();
    }

    /** Describes each object that is still open. With {@code -Dclockwise.debug=true} it also says where each was made. */
    public List<String> openObjects() {
        return nativeContext.openObjects();
    }

    /** Has a listener told of the context's commands and calls. The profiler is one. */
    public Subscription listen(Listener listener) {
        return nativeContext.listeners().subscribe(listener, nativeContext, queues::collectEnded);
    }

    /**
     * Fails the user events that are still open, finishes all queues, and releases everything. Closing twice is harmless.
     *
     * @throws ClException for a driver's failure that no call has thrown yet, once everything is released
     */
    @Override
    public void close() {
        nativeContext.listeners().timed(Activity.RELEASE, "context", null, () -> {
            queues.closeContext(transfers::close);
            return this;
        });
    }

    @Override
    public String toString() {
        return "context on " + devices();
    }
}
