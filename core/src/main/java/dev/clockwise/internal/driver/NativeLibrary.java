package dev.clockwise.internal.driver;

import dev.clockwise.error.NoDeviceException;
import dev.clockwise.internal.util.DriverStart;
import org.jocl.CL;
import org.jspecify.annotations.Nullable;

/** Loads JOCL so that JVMs and class loaders that start together cannot read each other's half-written copy. */
public final class NativeLibrary {
    private static final String UNIQUE_NAMES = "uniqueLibraryNames";

    private static boolean tried;
    private static @Nullable Throwable failure;

    private NativeLibrary() {}

    @SuppressWarnings("StaticAssignmentOfThrowable") // a class is initialized once, so only the first try has the cause
    public static synchronized void load() {
        if (!tried) {
            tried = true;
            failure = initializeJocl();
        }
        if (failure != null) {
            throw new NoDeviceException(
                    "OpenCL could not be loaded. Install an OpenCL loader and a driver. " + Discovery.INSTALL_ADVICE
                            + " The cause: " + failure.getMessage(),
                    failure);
        }
    }

    private static @Nullable Throwable initializeJocl() {
        // The property is process-wide too.
        synchronized (DriverStart.LOCK) {
            String before = System.setProperty(UNIQUE_NAMES, "true");
            try {
                Class.forName(CL.class.getName(), true, CL.class.getClassLoader());

                return null;
            } catch (ClassNotFoundException | LinkageError e) {
                return e;
            } finally {
                if (before == null) {
                    System.clearProperty(UNIQUE_NAMES);
                } else {
                    System.setProperty(UNIQUE_NAMES, before);
                }
            }
        }
    }
}
