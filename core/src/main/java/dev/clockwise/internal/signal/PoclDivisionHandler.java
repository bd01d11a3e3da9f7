package dev.clockwise.internal.signal;

import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.clockwise.internal.util.CallMemory;
import dev.clockwise.internal.util.Downcall;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.util.NoSuchElementException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.slf4j.LoggerFactory;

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
        } catch (IllegalArgumentException | NoSuchElementException e) {
            LoggerFactory.getLogger(PoclDivisionHandler.class)
                    .debug("No PoCL was given its handler for division by zero", e);
        }
    }

    @SuppressWarnings("restricted")
    private static void start(String library) {
        SymbolLookup pocl = SigactionFilter.run(SigactionFilter.NO_SIGNAL, () -> {
            SymbolLookup loaded = SymbolLookup.libraryLookup(library, Arena.global());
            Downcall.call(loaded.findOrThrow("LLVMEnablePrettyStackTrace"));
            return loaded;
        });
        // If this fails, listing the platforms will meet the same failure and report it.
        SigactionFilter.run(SIGFPE, () -> listDevices(pocl));
    }

    /** Goes around the loader, which would start every other driver too. */
    private static int listDevices(SymbolLookup pocl) {
        try (CallMemory memory = new CallMemory(8)) {
            long name = memory.put("clIcdGetPlatformIDsKHR\0".getBytes(US_ASCII));
            long getPlatforms = Downcall.call(pocl.findOrThrow("clGetExtensionFunctionAddress"), name);
            long platformOut = memory.reserve(1);
            long countOut = memory.reserve(1);
            int code = (int) Downcall.call(MemorySegment.ofAddress(getPlatforms), 1, platformOut, countOut);
            if (code != 0) {
                return code;
            }
            long platform = memory.longAt(platformOut);
            long getDevices = wordAt(wordAt(platform) + (long) GET_DEVICE_IDS_SLOT * Long.BYTES);
            return (int) Downcall.call(MemorySegment.ofAddress(getDevices), platform, ALL_DEVICES, 0, 0, countOut);
        }
    }

    private static long wordAt(long address) {
        return Downcall.memoryAt(address, Long.BYTES).toArray(JAVA_LONG)[0];
    }
}
