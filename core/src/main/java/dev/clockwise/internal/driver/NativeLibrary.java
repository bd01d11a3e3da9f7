package dev.clockwise.internal.driver;

import static java.util.Objects.requireNonNull;

import dev.clockwise.error.NoDeviceException;
import dev.clockwise.internal.signal.SignalGuard;
import dev.clockwise.trace.ClCall;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.util.List;
import org.jocl.CL;
import org.jspecify.annotations.Nullable;

/** Loads JOCL, and finds the functions of the OpenCL loader that JOCL uses. */
@SuppressWarnings("restricted")
public final class NativeLibrary {
    /** With this property, JVMs and class loaders that start together cannot read each other's half-written copy of JOCL. */
    private static final String UNIQUE_NAMES = "uniqueLibraryNames";

    /** In the order in which JOCL tries them. */
    private static final List<String> LOADERS = List.of(
            System.mapLibraryName("OpenCL"),
            "libOpenCL.so.1",
            "/System/Library/Frameworks/OpenCL.framework/Versions/Current/OpenCL");

    // Racy on purpose: each value is immutable and the same for all.
    private static final @Nullable MemorySegment[] FUNCTIONS = new MemorySegment[ClCall.values().length];

    private static volatile @Nullable SymbolLookup loader;
    private static @Nullable Throwable failure;

    private NativeLibrary() {}

    @SuppressWarnings("StaticAssignmentOfThrowable") // a class is initialized once, so only the first try has the cause
    public static synchronized void load() {
        if (loader == null && failure == null) {
            try {
                initializeJocl();
                loader = openLoader();
            } catch (ClassNotFoundException | LinkageError | IllegalCallerException e) {
                failure = e;
            }
        }
        if (failure != null) {
            throw new NoDeviceException(explain(failure), failure);
        }
    }

    private static String explain(Throwable cause) {
        // JOCL passes on its own failure as text.
        if (cause.toString().contains(IllegalCallerException.class.getName())) {
            return "This JVM denies native access. Start it with --enable-native-access="
                    + (NativeLibrary.class.getModule().isNamed() ? "dev.clockwise,jocl" : "ALL-UNNAMED");
        }
        return "OpenCL could not be loaded. Install an OpenCL loader and a driver. " + Discovery.INSTALL_ADVICE
                + " The cause: " + cause.getMessage();
    }

    private static void initializeJocl() throws ClassNotFoundException {
        // The property is process-wide too.
        synchronized (SignalGuard.LOCK) {
            String before = System.setProperty(UNIQUE_NAMES, "true");
            try {
                Class.forName(CL.class.getName(), true, CL.class.getClassLoader());
            } finally {
                if (before == null) {
                    System.clearProperty(UNIQUE_NAMES);
                } else {
                    System.setProperty(UNIQUE_NAMES, before);
                }
            }
        }
    }

    private static SymbolLookup openLoader() {
        LinkageError missing = new UnsatisfiedLinkError("none of " + LOADERS + " could be opened");
        for (String name : LOADERS) {
            try {
                return SymbolLookup.libraryLookup(name, Arena.global());
            } catch (IllegalArgumentException e) {
                missing.addSuppressed(e);
            }
        }
        throw missing;
    }

    @SuppressWarnings("EnumOrdinal") // an index that never leaves the process
    static MemorySegment function(ClCall call) {
        MemorySegment function = FUNCTIONS[call.ordinal()];
        if (function == null) {
            function = requireNonNull(loader).findOrThrow(call.toString());
            FUNCTIONS[call.ordinal()] = function;
        }
        return function;
    }
}
