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

    private static final String DENIED = "This JVM denies native access. Start it with --enable-native-access=";

    /** In the order in which JOCL tries them. */
    private static final List<String> LOADERS = List.of(
            System.mapLibraryName("OpenCL"),
            "libOpenCL.so.1",
            "/System/Library/Frameworks/OpenCL.framework/Versions/Current/OpenCL");

    // Racy on purpose: each value is immutable and the same for all.
    private static final @Nullable MemorySegment[] FUNCTIONS = new MemorySegment[ClCall.values().length];

    private static volatile @Nullable SymbolLookup loader;
    private static @Nullable NoDeviceException failure;

    private NativeLibrary() {}

    @SuppressWarnings("StaticAssignmentOfThrowable") // a class is initialized once, so only the first try has the cause
    public static synchronized void load() {
        if (loader == null && failure == null) {
            try {
                SymbolLookup opened = openLoader();
                initializeJocl();
                loader = opened;
                JoclCopies.deleteInBackground();
            } catch (NoDeviceException e) {
                failure = e;
            } catch (IllegalCallerException e) {
                String modules = NativeLibrary.class.getModule().isNamed() ? "dev.clockwise,jocl" : "ALL-UNNAMED";
                failure = new NoDeviceException(DENIED + modules, e);
            } catch (ClassNotFoundException | LinkageError e) {
                failure = new NoDeviceException(explain(e), e);
            }
        }
        if (failure != null) {
            throw new NoDeviceException(String.valueOf(failure.getMessage()), failure.getCause());
        }
    }

    private static String explain(Throwable joclFailure) {
        // JOCL passes on its two attempts as text, of which the second unpacks the library.
        String text = joclFailure.toString();
        String cause = text.replaceFirst("(?s).*as a resource:\\R(\\V*).*", "$1");
        return text.contains(IllegalCallerException.class.getName())
                ? DENIED + "dev.clockwise,jocl"
                : "JOCL's native library could not be unpacked into " + System.getProperty("java.io.tmpdir")
                        + " and run there. If that folder is read-only, full or mounted noexec, give another with -Djava.io.tmpdir=FOLDER. The cause: "
                        + cause;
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

    public static SymbolLookup openLoader() {
        Throwable missing = null;
        for (String name : LOADERS) {
            try {
                return SymbolLookup.libraryLookup(name, Arena.global());
            } catch (IllegalArgumentException e) {
                missing = e;
            }
        }
        throw new NoDeviceException(
                "OpenCL could not be loaded: none of " + LOADERS + " opens. Install an OpenCL loader and a driver. "
                        + Discovery.INSTALL_ADVICE,
                missing);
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
