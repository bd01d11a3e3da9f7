package dev.clockwise.internal.driver;

import dev.clockwise.error.ClException;
import dev.clockwise.error.NoDeviceException;
import dev.clockwise.trace.ClCall;
import dev.clockwise.trace.DeviceInfo;
import dev.clockwise.trace.DeviceType;
import dev.clockwise.trace.Extent;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.jocl.CL;
import org.jocl.cl_device_id;
import org.jocl.cl_device_partition_property;
import org.jocl.cl_platform_id;

/** Describes and partitions devices. */
record DeviceCalls(Driver driver) {
    private static final AtomicLong IDS = new AtomicLong();
    private static final AtomicLong REMOTE_DEVICES = new AtomicLong();

    Query query(cl_device_id device) {
        return new Query(driver, ClCall.GET_DEVICE_INFO, (p, n, v, r) -> CL.clGetDeviceInfo(device, p, n, v, r));
    }

    Query query(cl_platform_id platform) {
        return new Query(driver, ClCall.GET_PLATFORM_INFO, (p, n, v, r) -> CL.clGetPlatformInfo(platform, p, n, v, r));
    }

    boolean isAvailable(DeviceSpec device) {
        try {
            return query(device.raw()).intValue(CL.CL_DEVICE_AVAILABLE) != 0;
        } catch (ClException e) {
            // PoCL refuses every question about a lost device, even this one.
            return false;
        }
    }

    @SuppressWarnings("deprecation") // CL_DEVICE_QUEUE_PROPERTIES is the OpenCL 1.2 name
    DeviceSpec describe(cl_device_id raw, String nameSuffix) {
        Query device = query(raw);
        cl_platform_id platformId = new cl_platform_id();
        device.handles(CL.CL_DEVICE_PLATFORM, platformId);
        Query platform = query(platformId);
        String name = device.text(CL.CL_DEVICE_NAME);
        String version = device.text(CL.CL_DEVICE_VERSION);
        if (version.startsWith("OpenCL 1.0") || version.startsWith("OpenCL 1.1")) {
            throw new NoDeviceException(name + " has " + version + ", and Clockwise needs 1.2 or later", null);
        }
        boolean remote = version.contains("pocl-remote");
        DeviceInfo info = new DeviceInfo(
                IDS.incrementAndGet(),
                name + (remote ? " at " + nextServer() : "") + nameSuffix,
                type(device),
                device.text(CL.CL_DEVICE_VENDOR),
                platform.text(CL.CL_PLATFORM_NAME) + (remote ? " Remote" : ""),
                device.text(CL.CL_DRIVER_VERSION),
                device.intValue(CL.CL_DEVICE_MAX_COMPUTE_UNITS),
                device.longValue(CL.CL_DEVICE_PROFILING_TIMER_RESOLUTION));
        String extensions = device.text(CL.CL_DEVICE_EXTENSIONS);
        long[] groupExtent = Arrays.copyOf(device.longValues(CL.CL_DEVICE_MAX_WORK_ITEM_SIZES), 3);
        return new DeviceSpec(
                raw,
                platformId,
                info,
                version,
                String.join(
                        "\n", name, version, info.driverVersion(), platform.text(CL.CL_PLATFORM_VERSION), extensions),
                Set.copyOf(Arrays.asList(extensions.split(" +"))),
                device.longValue(CL.CL_DEVICE_GLOBAL_MEM_SIZE),
                device.longValue(CL.CL_DEVICE_MAX_MEM_ALLOC_SIZE),
                device.longValue(CL.CL_DEVICE_LOCAL_MEM_SIZE),
                device.longValue(CL.CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE),
                device.longValue(CL.CL_DEVICE_GLOBAL_MEM_CACHE_SIZE),
                device.intValue(CL.CL_DEVICE_MEM_BASE_ADDR_ALIGN) / Byte.SIZE,
                device.longValue(CL.CL_DEVICE_MAX_WORK_GROUP_SIZE),
                new Extent(groupExtent[0], groupExtent[1], groupExtent[2]),
                device.intValue(CL.CL_DEVICE_ADDRESS_BITS),
                (device.longValue(CL.CL_DEVICE_QUEUE_PROPERTIES) & CL.CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) != 0,
                device.intValue(CL.CL_DEVICE_PARTITION_MAX_SUB_DEVICES),
                device.intValue(CL.CL_DEVICE_IMAGE_SUPPORT) == 0 ? null : imageLimits(device),
                Quirks.of(info),
                new Timebase());
    }

    /** PoCL lists its remote devices in the order of the variables that name their servers. */
    private static String nextServer() {
        long index = REMOTE_DEVICES.getAndIncrement();
        return System.getenv().getOrDefault("POCL_REMOTE" + index + "_PARAMETERS", "server " + index);
    }

    @SuppressWarnings("deprecation") // OpenCL has no newer way to tell an integrated GPU
    private static DeviceType type(Query device) {
        long bits = device.longValue(CL.CL_DEVICE_TYPE);
        // CPU comes first because a simulator claims every type, and must not win over real hardware.
        if ((bits & CL.CL_DEVICE_TYPE_CPU) != 0) {
            return DeviceType.CPU;
        }
        if ((bits & CL.CL_DEVICE_TYPE_GPU) == 0) {
            return DeviceType.ACCELERATOR;
        }
        return device.intValue(CL.CL_DEVICE_HOST_UNIFIED_MEMORY) == 0
                ? DeviceType.DISCRETE_GPU
                : DeviceType.INTEGRATED_GPU;
    }

    private static DeviceSpec.ImageLimits imageLimits(Query device) {
        return new DeviceSpec.ImageLimits(
                new Extent(
                        device.longValue(CL.CL_DEVICE_IMAGE2D_MAX_WIDTH),
                        device.longValue(CL.CL_DEVICE_IMAGE2D_MAX_HEIGHT),
                        1),
                new Extent(
                        device.longValue(CL.CL_DEVICE_IMAGE3D_MAX_WIDTH),
                        device.longValue(CL.CL_DEVICE_IMAGE3D_MAX_HEIGHT),
                        device.longValue(CL.CL_DEVICE_IMAGE3D_MAX_DEPTH)),
                device.longValue(CL.CL_DEVICE_IMAGE_MAX_ARRAY_SIZE));
    }

    List<DeviceSpec> partition(DeviceSpec parent, int parts) {
        cl_device_partition_property equally = new cl_device_partition_property();
        equally.addProperty(CL.CL_DEVICE_PARTITION_EQUALLY, parent.info().computeUnits() / parts);
        int[] count = new int[1];
        driver.call(ClCall.CREATE_SUB_DEVICES, () -> CL.clCreateSubDevices(parent.raw(), equally, 0, null, count));
        cl_device_id[] made = new cl_device_id[count[0]];
        driver.call(
                ClCall.CREATE_SUB_DEVICES, () -> CL.clCreateSubDevices(parent.raw(), equally, made.length, made, null));
        return IntStream.range(0, parts)
                .mapToObj(i -> describe(made[i], " part " + (i + 1) + "/" + parts))
                .toList();
    }
}
