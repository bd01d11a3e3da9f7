package dev.clockwise.internal.signal;

import com.sun.jna.Function;
import com.sun.jna.NativeLibrary;
import com.sun.jna.Pointer;
import com.sun.jna.ptr.PointerByReference;
import dev.clockwise.internal.util.DeferredLog;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Lets PoCL 7 install the handler that makes a kernel's division by zero harmless.
 *
 * <p>That handler passes the faults of other threads to the one that it replaced. PoCL has LLVM install its own just
 * before, so Java's faults would go there. Starting LLVM first, with nothing allowed, leaves the JVM's in place for PoCL
 * to find. PoCL 3 swallows Java's faults too, so it gets no handler.
 */
final class PoclDivisionHandler {

    private static final Pattern LIBRARY = Pattern.compile("libpocl\\.so\\.2\\.(\\d+)\\.\\d+");
    private static final int FIRST_GOOD_MINOR = 15;
    private static final int SIGFPE = 8;
    // Loads the library as the OpenCL loader would, and keeps JNA from ever unloading it.
    private static final int LAZY_LOCAL_NODELETE = 0x1001;
    private static final int GET_DEVICE_IDS_SLOT = 2;
    private static final long ALL_DEVICES = 0xFFFFFFFFL;

    private PoclDivisionHandler() {}

    static void install() {
        try {
            for (String library : InstalledDrivers.libraries(System.getenv())) {
                Matcher name = LIBRARY.matcher(library);
                if (name.find() && Integer.parseInt(name.group(1)) >= FIRST_GOOD_MINOR) {
                    start(library);
                    return;
                }
            }
        } catch (UnsatisfiedLinkError e) {
            DeferredLog.add(
                    PoclDivisionHandler.class,
                    log -> log.debug("No PoCL was given its handler for division by zero", e));
        }
    }

    private static void start(String library) {
        NativeLibrary pocl = SigactionFilter.run(SigactionFilter.NO_SIGNAL, () -> {
            NativeLibrary loaded = NativeLibrary.getInstance(
                    library, Map.of(com.sun.jna.Library.OPTION_OPEN_FLAGS, LAZY_LOCAL_NODELETE));
            loaded.getFunction("LLVMEnablePrettyStackTrace").invokeVoid(new Object[0]);
            return loaded;
        });
        // If this fails, listing the platforms will meet the same failure and report it.
        SigactionFilter.run(SIGFPE, () -> listDevices(pocl));
    }

    /** Goes around the loader, which would start every other driver too. */
    private static int listDevices(NativeLibrary pocl) {
        Pointer getPlatforms = pocl.getFunction("clGetExtensionFunctionAddress")
                .invokePointer(new Object[] {"clIcdGetPlatformIDsKHR"});
        PointerByReference platform = new PointerByReference();
        int code = Function.getFunction(getPlatforms).invokeInt(new Object[] {1, platform, new int[1]});
        if (code != 0) {
            return code;
        }
        Pointer getDevices = platform.getValue().getPointer(0).getPointer((long) GET_DEVICE_IDS_SLOT * Long.BYTES);
        return Function.getFunction(getDevices)
                .invokeInt(new Object[] {platform.getValue(), ALL_DEVICES, 0, Pointer.NULL, new int[1]});
    }
}
