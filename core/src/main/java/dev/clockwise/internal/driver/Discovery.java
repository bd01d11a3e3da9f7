package dev.clockwise.internal.driver;

import dev.clockwise.error.ClException;
import dev.clockwise.error.NoDeviceException;
import dev.clockwise.internal.signal.SignalGuard;
import dev.clockwise.internal.util.Daemons;
import dev.clockwise.internal.util.Downcall;
import dev.clockwise.trace.ClCall;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.FutureTask;
import java.util.function.IntSupplier;
import java.util.stream.Stream;
import org.jocl.CL;
import org.jocl.cl_device_id;
import org.jocl.cl_platform_id;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Finds the machine's devices. They and their sub-devices last as long as the process, as they do in the driver. */
public final class Discovery {
    static final String INSTALL_ADVICE = "On Debian or Ubuntu, 'apt-get install ocl-icd-libopencl1 pocl-opencl-icd'"
            + " gives a CPU driver; a GPU needs its vendor's driver.";

    private static final int NO_PLATFORM = -1001;
    private static final Discovery SHARED = new Discovery(Gate.OPEN);

    private final Gate gate;
    private final Map<cl_device_id, DeviceSpec> known = new HashMap<>();
    private final Map<List<Long>, List<DeviceSpec>> partitions = new HashMap<>();
    private List<DeviceSpec> devices = List.of();

    public Discovery(Gate gate) {
        this.gate = gate;
    }

    public static Discovery shared() {
        return SHARED;
    }

    /** Returns at least one device, in the loader's order. */
    public synchronized List<DeviceSpec> devices() {
        if (devices.isEmpty()) {
            // Linking the first foreign call takes as long as loading JOCL and logging. If it fails, so does loading.
            Daemons.thread("linker", new FutureTask<>(Downcall::link)).start();
            NativeLibrary.load();
            Logger log = LoggerFactory.getLogger(Discovery.class);
            List<String> problems = new ArrayList<>();
            List<DeviceSpec> found = SignalGuard.run(() -> list(problems));
            // A logging back end that started on the guard's thread would pass the filter on to its own threads.
            problems.forEach(log::warn);
            if (found.isEmpty()) {
                problems.addFirst("No OpenCL device was found. " + advice());
                throw new NoDeviceException(String.join("\n", problems), null);
            }
            for (DeviceSpec device : found) {
                known.put(device.raw(), device);
            }
            devices = found;
        }
        return devices;
    }

    private String advice() {
        Driver driver = new Driver(gate);
        List<String> installed = Stream.of(platforms(driver))
                .map(id -> new DeviceCalls(driver).query(id).text(CL.CL_PLATFORM_NAME))
                .toList();
        return (installed.isEmpty() ? "" : "The installed drivers " + installed + " offer none. ")
                + (installed.contains("rusticl") ? "Mesa's rusticl offers only those that RUSTICL_ENABLE names. " : "")
                + (installed.contains("Portable Computing Language")
                        ? "PoCL needs to write to its cache: if the home folder is read-only, set POCL_CACHE_DIR. If POCL_DEVICES is set, check that, and any servers that it names."
                        : "Install a driver for this machine's devices. " + INSTALL_ADVICE);
    }

    public synchronized List<DeviceSpec> partition(DeviceSpec parent, int parts) {
        return partitions.computeIfAbsent(List.of(parent.info().id(), (long) parts), key -> {
            List<DeviceSpec> made = new DeviceCalls(new Driver(gate)).partition(parent, parts);
            made.forEach(device -> known.put(device.raw(), device));
            return made;
        });
    }

    /** Describes a device that the application found or made. */
    synchronized DeviceSpec describe(cl_device_id raw) {
        devices();
        return known.computeIfAbsent(raw, key -> {
            Driver driver = new Driver(gate);
            // Keeps the address from being reused for another sub-device.
            driver.call(ClCall.RETAIN_DEVICE, () -> CL.clRetainDevice(raw));
            return new DeviceCalls(driver).describe(raw, "");
        });
    }

    private List<DeviceSpec> list(List<String> problems) {
        Driver driver = new Driver(gate);
        DeviceCalls calls = new DeviceCalls(driver);
        List<DeviceSpec> found = new ArrayList<>();
        for (cl_platform_id platform : platforms(driver)) {
            skipIfBroken("a platform", problems, () -> {
                for (cl_device_id device : devicesOf(driver, platform)) {
                    skipIfBroken("a device", problems, () -> found.add(calls.describe(device, "")));
                }
            });
        }
        return List.copyOf(found);
    }

    private static void skipIfBroken(String what, List<String> problems, Runnable step) {
        try {
            step.run();
        } catch (ClException e) {
            problems.add("Skipped " + what + ": " + e.getMessage());
        }
    }

    private static cl_platform_id[] platforms(Driver driver) {
        int[] count = new int[1];
        if (isEmpty(driver, ClCall.GET_PLATFORM_IDS, () -> CL.clGetPlatformIDs(0, null, count)) || count[0] == 0) {
            return new cl_platform_id[0];
        }
        cl_platform_id[] platforms = new cl_platform_id[count[0]];
        driver.call(ClCall.GET_PLATFORM_IDS, () -> CL.clGetPlatformIDs(platforms.length, platforms, null));
        return platforms;
    }

    private static cl_device_id[] devicesOf(Driver driver, cl_platform_id platform) {
        // JOCL's constant has all 64 bits set, which Mesa's rusticl refuses.
        long all = 0xFFFFFFFFL;
        int[] count = new int[1];
        if (isEmpty(driver, ClCall.GET_DEVICE_IDS, () -> CL.clGetDeviceIDs(platform, all, 0, null, count))) {
            return new cl_device_id[0];
        }
        cl_device_id[] ids = new cl_device_id[count[0]];
        driver.call(ClCall.GET_DEVICE_IDS, () -> CL.clGetDeviceIDs(platform, all, ids.length, ids, null));
        return ids;
    }

    private static boolean isEmpty(Driver driver, ClCall call, IntSupplier count) {
        int code = driver.attempt(call, count);
        if (code != CL.CL_SUCCESS && code != NO_PLATFORM && code != CL.CL_DEVICE_NOT_FOUND) {
            throw Codes.exception(call.toString(), code);
        }
        return code != CL.CL_SUCCESS;
    }
}
