package dev.clockwise.internal.driver;

import dev.clockwise.internal.signal.SignalGuard;
import dev.clockwise.trace.ClCall;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;
import org.jocl.CL;
import org.jocl.cl_command_queue;
import org.jocl.cl_context;
import org.jocl.cl_context_properties;
import org.jocl.cl_device_id;

/** Makes and adopts contexts and queues. */
public record ContextCalls(Driver driver) {

    /** What the driver says of a queue. */
    public record QueueFacts(DeviceSpec device, boolean inOrder, boolean timed) {}

    public Handle.Context create(List<DeviceSpec> devices) {
        cl_context_properties properties = new cl_context_properties();
        properties.addProperty(CL.CL_CONTEXT_PLATFORM, devices.get(0).platform());
        cl_device_id[] ids = devices.stream().map(DeviceSpec::raw).toArray(cl_device_id[]::new);
        cl_context made = SignalGuard.run(() -> driver.create(
                ClCall.CREATE_CONTEXT, code -> CL.clCreateContext(properties, ids.length, ids, null, null, code)));
        return driver.own(new Handle.Context(made));
    }

    public Handle.Context adopt(cl_context context) {
        driver.call(ClCall.RETAIN_CONTEXT, () -> CL.clRetainContext(context));
        return driver.own(new Handle.Context(context));
    }

    public List<DeviceSpec> devicesOf(cl_context context) {
        Query query =
                new Query(driver, ClCall.GET_CONTEXT_INFO, (p, n, v, r) -> CL.clGetContextInfo(context, p, n, v, r));
        cl_device_id[] ids = new cl_device_id[query.intValue(CL.CL_CONTEXT_NUM_DEVICES)];
        Arrays.setAll(ids, i -> new cl_device_id());
        query.handles(CL.CL_CONTEXT_DEVICES, ids);
        return Arrays.stream(ids).map(Discovery.shared()::describe).toList();
    }

    @SuppressWarnings("deprecation") // its successor needs OpenCL 2.0
    public Handle.Queue createQueue(Handle.Context context, QueueFacts facts) {
        long properties = (facts.timed ? CL.CL_QUEUE_PROFILING_ENABLE : 0)
                | (facts.inOrder ? 0 : CL.CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
        Supplier<cl_command_queue> create = () -> driver.create(
                ClCall.CREATE_QUEUE,
                code -> CL.clCreateCommandQueue(context.raw, facts.device.raw(), properties, code));
        return driver.own(new Handle.Queue(
                facts.device.quirks().takesSignalsToCompile() ? SignalGuard.run(create) : create.get()));
    }

    /** Describes a queue of the application's, which must belong to {@code context}. */
    public QueueFacts describe(Handle.Context context, cl_command_queue queue) {
        Query query =
                new Query(driver, ClCall.GET_QUEUE_INFO, (p, n, v, r) -> CL.clGetCommandQueueInfo(queue, p, n, v, r));
        if (query.longValue(CL.CL_QUEUE_CONTEXT) != context.address) {
            throw new IllegalArgumentException(queue + " belongs to another context; adopt that context first");
        }
        cl_device_id device = new cl_device_id();
        query.handles(CL.CL_QUEUE_DEVICE, device);
        long properties = query.longValue(CL.CL_QUEUE_PROPERTIES);
        return new QueueFacts(
                Discovery.shared().describe(device),
                (properties & CL.CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) == 0,
                (properties & CL.CL_QUEUE_PROFILING_ENABLE) != 0);
    }

    public Handle.Queue adopt(cl_command_queue queue) {
        driver.call(ClCall.RETAIN_QUEUE, () -> CL.clRetainCommandQueue(queue));
        return driver.own(new Handle.Queue(queue));
    }

    public void flush(Handle.Queue queue) {
        driver.invoke(ClCall.FLUSH, queue.address);
    }

    public void finish(Handle.Queue queue) {
        driver.invoke(ClCall.FINISH, queue.address);
    }
}
