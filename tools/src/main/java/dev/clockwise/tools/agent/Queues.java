package dev.clockwise.tools.agent;

import dev.clockwise.trace.DeviceInfo;
import dev.clockwise.trace.DeviceType;
import dev.clockwise.trace.QueueInfo;
import java.util.HashMap;
import java.util.Map;
import org.jocl.CL;
import org.jspecify.annotations.Nullable;

/** Describes the program's queues and their devices. */
final class Queues {
    private final Map<Long, QueueInfo> queues = new Recent<>();
    private final Map<Long, DeviceInfo> devices = new HashMap<>();
    private final Map<Long, Long> latestOfContext = new Recent<>();
    private long made;

    /** Takes a queue that a call made, and lets go of the reference that its hook took. */
    void add(Call call) {
        long properties = call.number(Hooked.QUEUE_INFO.slot, call.result, CL.CL_QUEUE_PROPERTIES);
        DeviceInfo device = devices.computeIfAbsent(call.arguments[1], handle -> describe(call, handle));
        made++;
        QueueInfo queue = new QueueInfo(
                made, "queue " + made, device, (properties & CL.CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) == 0, false);
        queues.put(call.result, queue);
        latestOfContext.put(call.arguments[0], call.result);
        call.driver.call(Hooked.RELEASE_QUEUE, call.result);
    }

    @Nullable
    QueueInfo of(long handle) {
        return queues.get(handle);
    }

    /** Returns a queue to which an upload that needs none can be charged, or 0. */
    long inContext(long context) {
        return latestOfContext.getOrDefault(context, 0L);
    }

    @SuppressWarnings("deprecation") // OpenCL has no newer way to tell an integrated GPU
    private DeviceInfo describe(Call call, long device) {
        long bits = call.number(DispatchTable.DEVICE_INFO, device, CL.CL_DEVICE_TYPE);
        boolean sharesMemory = call.number(DispatchTable.DEVICE_INFO, device, CL.CL_DEVICE_HOST_UNIFIED_MEMORY) != 0;
        DeviceType gpu = sharesMemory ? DeviceType.INTEGRATED_GPU : DeviceType.DISCRETE_GPU;
        DeviceType other = (bits & CL.CL_DEVICE_TYPE_GPU) != 0 ? gpu : DeviceType.ACCELERATOR;
        long platform = call.number(DispatchTable.DEVICE_INFO, device, CL.CL_DEVICE_PLATFORM);
        return new DeviceInfo(
                devices.size() + 1L,
                text(call, DispatchTable.DEVICE_INFO, device, CL.CL_DEVICE_NAME),
                (bits & CL.CL_DEVICE_TYPE_CPU) != 0 ? DeviceType.CPU : other,
                text(call, DispatchTable.DEVICE_INFO, device, CL.CL_DEVICE_VENDOR),
                text(call, DispatchTable.PLATFORM_INFO, platform, CL.CL_PLATFORM_NAME),
                text(call, DispatchTable.DEVICE_INFO, device, CL.CL_DRIVER_VERSION),
                (int) call.number(DispatchTable.DEVICE_INFO, device, CL.CL_DEVICE_MAX_COMPUTE_UNITS),
                call.number(DispatchTable.DEVICE_INFO, device, CL.CL_DEVICE_PROFILING_TIMER_RESOLUTION));
    }

    private static String text(Call call, int slot, long handle, int name) {
        call.driver.text(slot, handle, name, call.text, Call.TEXT_BYTES);
        return Native.textAt(call.text).strip();
    }
}
