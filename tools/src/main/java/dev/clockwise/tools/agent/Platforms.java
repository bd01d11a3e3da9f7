package dev.clockwise.tools.agent;

import dev.clockwise.internal.driver.NativeLibrary;
import dev.clockwise.internal.signal.SignalGuard;
import dev.clockwise.internal.util.Downcall;
import java.lang.foreign.SymbolLookup;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jocl.CL;

/** Starts the installed drivers under the signal guard, before the program can start them without it. */
final class Platforms {
    private static final int MOST = 64;
    private static final int TEXT_BYTES = 1024;
    private static final long ANY_DEVICE = 0xFFFFFFFFL;

    private final SymbolLookup loader = NativeLibrary.openLoader();
    private final long scratch = Native.reserve(TEXT_BYTES);

    private Platforms() {}

    static List<DispatchTable> tables() {
        Platforms platforms = new Platforms();
        return SignalGuard.run(platforms::start);
    }

    private List<DispatchTable> start() {
        long list = Native.reserve((MOST + 1L) * Long.BYTES);
        Map<Long, DispatchTable> tables = new LinkedHashMap<>();
        call("clGetPlatformIDs", MOST, list, 0);
        for (long entry = list; Native.longAt(entry) != 0; entry += Long.BYTES) {
            long platform = Native.longAt(entry);
            startDevices(platform);
            tables.putIfAbsent(DispatchTable.addressOf(platform), DispatchTable.of(platform, majorVersion(platform)));
        }
        return List.copyOf(tables.values());
    }

    /** A CPU driver's compiler takes the signals as devices are listed or a context is made. A GPU's context is too dear to make for nothing. */
    private void startDevices(long platform) {
        call("clGetDeviceIDs", platform, ANY_DEVICE, 1, scratch, 0);
        if ((int) call("clGetDeviceIDs", platform, CL.CL_DEVICE_TYPE_CPU, 1, scratch, 0) == CL.CL_SUCCESS) {
            long context = call("clCreateContext", 0, 1, scratch, 0, 0, 0);
            if (context != 0) {
                call("clReleaseContext", context);
            }
        }
    }

    private int majorVersion(long platform) {
        Native.putLong(scratch, 0);
        call("clGetPlatformInfo", platform, CL.CL_PLATFORM_VERSION, TEXT_BYTES, scratch, 0);
        String version = Native.textAt(scratch);
        return version.startsWith("OpenCL 3") ? 3 : version.startsWith("OpenCL 2") ? 2 : 1;
    }

    private long call(String function, long... arguments) {
        return Downcall.call(loader.findOrThrow(function), arguments);
    }
}
