package dev.clockwise.internal.signal;

import dev.clockwise.internal.util.DeferredLog;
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

    private static final boolean NEEDED = isNeeded();

    private static boolean firstRun = true;

    private SignalGuard() {}

    /** Loads JNA, which a caller may want to overlap with other work, and returns whether the guard is in use. */
    public static boolean load() {
        return NEEDED;
    }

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

    private static boolean isNeeded() {
        // With libjsig the JVM chains to a driver's handlers by itself.
        if (!System.getProperty("os.name").equals("Linux") || Libc.mappings().contains("/libjsig.so")) {
            return false;
        }
        try {
            Libc.load();
            return true;
        } catch (LinkageError e) {
            DeferredLog.add(
                    SignalGuard.class,
                    log -> log.warn(
                            "JNA did not load, so a CPU driver may crash this JVM. Start it with libjsig.so preloaded.",
                            e));
            return false;
        }
    }
}
