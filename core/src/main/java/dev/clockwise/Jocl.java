package dev.clockwise;

import dev.clockwise.internal.context.NativeContext;
import dev.clockwise.internal.driver.DeviceSpec;
import dev.clockwise.internal.driver.Driver;
import dev.clockwise.internal.driver.EventCalls;
import dev.clockwise.internal.driver.Gate;
import dev.clockwise.internal.driver.MemoryCalls;
import dev.clockwise.internal.memory.Allocation;
import dev.clockwise.internal.queue.Operation;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jocl.NativePointerObject;
import org.jocl.cl_command_queue;
import org.jocl.cl_context;
import org.jocl.cl_device_id;
import org.jocl.cl_event;
import org.jocl.cl_mem;
import org.jocl.cl_program;

/**
 * Lets code that calls JOCL and code that uses Clockwise work on the same objects, under either setting of JOCL's exceptions
 * flag.
 *
 * <p>Adopting takes a reference of Clockwise's own, which closing gives back; the application's reference stays valid and
 * its to release. A handle that is handed out is valid until its owner is closed, and is not to be released.
 */
public final class Jocl {
    private Jocl() {}

    /** Wraps a context. Its default queue is a new one; adopt the application's queue to share that. */
    public static Context adopt(cl_context context) {
        requireLive(context);
        List<DeviceSpec> devices = new Driver(Gate.OPEN).contexts().devicesOf(context);
        return Contexts.open(devices, Gate.OPEN, driver -> driver.contexts().adopt(context));
    }

    /**
     * Wraps a queue. Commands of both sides run in the order in which they were enqueued, except that JOCL's do not wait for
     * commands that a {@link UserEvent} or another such queue is holding back.
     */
    public static Queue adopt(Context context, cl_command_queue queue) {
        requireLive(queue);
        return new Queue(context, context.queues.adopt(queue, context.nextQueueName()), false);
    }

    /** Wraps a buffer, such as one shared with OpenGL. */
    public static <A> Buffer<A> adopt(Context context, cl_mem buffer, Type<A> type) {
        return adopt(context, buffer, (facts, take) -> {
            if (facts.image() != null || facts.bytes() % type.bytes() != 0) {
                throw new IllegalArgumentException(buffer + " is not a buffer of whole " + type + " elements");
            }
            long length = facts.bytes() / type.bytes();
            return new Buffer<>(
                    context, take.apply(Buffer.describing(type, length)), type, length, Access.ofFlags(facts.flags()));
        });
    }

    /** Wraps an image. */
    public static <A> Image<A> adopt(Context context, cl_mem image, ImageFormat<A> format) {
        return adopt(context, image, (facts, take) -> {
            MemoryCalls.ImageSpec spec = facts.image();
            ImageShape shape = spec == null ? null : ImageShape.of(spec);
            if (spec == null
                    || shape == null
                    || format.spec(shape).order() != spec.order()
                    || format.spec(shape).channel() != spec.channel()) {
                throw new IllegalArgumentException(image + " is not an image of format " + format);
            }
            return new Image<>(
                    context, take.apply(Image.describing(format, shape)), format, shape, Access.ofFlags(facts.flags()));
        });
    }

    private static <T> T adopt(
            Context context,
            cl_mem raw,
            BiFunction<MemoryCalls.MemoryFacts, Function<Supplier<String>, Allocation>, T> wrap) {
        requireLive(raw);
        NativeContext owner = context.nativeContext;
        MemoryCalls calls = owner.driver().memory();
        return owner.whileOpen(() -> {
            MemoryCalls.MemoryFacts facts = calls.describe(owner.handle(), raw);
            return wrap.apply(facts, description -> Allocation.of(owner, calls.adopt(raw, facts), description));
        });
    }

    /**
     * Times a command that the application enqueued on this queue, and shows it to profilers under a label. The application
     * may release its event at once.
     */
    public static Event track(Queue queue, cl_event event, String label) {
        requireLive(event);
        EventCalls calls = queue.context().nativeContext.driver().events();
        return new Event(queue.commands.track(
                new Command(Operation.EXTERNAL).labelled(label), handle -> calls.adopt(handle, event)));
    }

    /** Returns the context's handle, for calls such as {@code clSVMAlloc}. */
    public static cl_context handle(Context context) {
        context.nativeContext.requireOpen();
        return context.nativeContext.handle().raw();
    }

    /** Returns the device's handle. */
    public static cl_device_id handle(Device device) {
        return device.spec.raw();
    }

    /** Returns the queue's handle. From then on it is treated as an {@linkplain #adopt(Context, cl_command_queue) adopted} one. */
    public static cl_command_queue handle(Queue queue) {
        return queue.commands.share().raw();
    }

    /** Returns the buffer's handle, once its contents are ready. */
    public static cl_mem handle(Buffer<?> buffer) {
        return buffer.context.queues.share(buffer.memory).raw();
    }

    /** Returns the image's handle, once its contents are ready. */
    public static cl_mem handle(Image<?> image) {
        return image.context.queues.share(image.memory).raw();
    }

    /** Returns the program's handle, from which to create a kernel whose arguments the application sets itself. */
    public static cl_program handle(Program program) {
        return program.owned.use(program.owned::handle).raw();
    }

    private static void requireLive(NativePointerObject handle) {
        if (handle.getNativePointer() == 0) {
            throw new IllegalArgumentException(handle + " is a null handle; no driver call has filled it in");
        }
    }
}
