package dev.clockwise.internal.signal;

import dev.clockwise.internal.util.DriverStart;
import java.util.function.Supplier;

/**
 * Runs the calls in which a driver starts up, without letting it take the JVM's signal handlers.
 *
 * <p>The JVM needs those for null checks, division by zero, safepoints and shutdown. The LLVM inside CPU drivers
 * replaces them once, when devices are first listed or a context is first made, and from then on believes that they are
 * its own. Putting them back afterwards leaves a moment in which a safepoint kills the process, so where the kernel
 * allows it the replacement is kept from happening at all.
 */
public final class SignalGuard {

    // With libjsig the JVM chains to a driver's handlers by itself.
    private static final boolean NEEDED =
            System.getProperty("os.name").equals("Linux") && !Libc.mappings().contains("/libjsig.so");

    private static boolean firstRun = true;

    private SignalGuard() {}

    public static <T> T run(Supplier<T> driverStartUp) {
        synchronized (DriverStart.LOCK) {
            return guarded(driverStartUp);
        }
    }

    private static <T> T guarded(Supplier<T> driverStartUp) {
        if (!NEEDED) {
            return driverStartUp.get();
        }
        if (!SigactionFilter.isUsable()) {
            return HandlerRestorer.run(driverStartUp);
        }
        if (firstRun) {
            firstRun = false;
            PoclDivisionHandler.install();
        }
        return SigactionFilter.run(SigactionFilter.NO_SIGNAL, driverStartUp);
    }
}
