package dev.clockwise.internal.signal;

import dev.clockwise.internal.util.Daemons;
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

    /** Drivers do not expect two threads to start them at once. A literal is one object in all class loaders. */
    public static final Object LOCK = "dev.clockwise: a driver is starting";

    private static final boolean IS_LINUX = System.getProperty("os.name").equals("Linux");

    // With libjsig the JVM chains to a driver's handlers by itself.
    private static final boolean NEEDED = IS_LINUX && !Libc.hasLoaded("/libjsig.so");

    private SignalGuard() {}

    public static <T> T run(Supplier<T> driverStartUp) {
        synchronized (LOCK) {
            Supplier<T> start =
                    NEEDED ? () -> Daemons.call(DivisionHandler.THREAD, () -> guarded(driverStartUp)) : driverStartUp;
            return IS_LINUX ? DriverStacks.largeDuring(start) : start.get();
        }
    }

    private static <T> T guarded(Supplier<T> driverStartUp) {
        DivisionHandler.installOnce();
        return SigactionFilter.install() ? driverStartUp.get() : HandlerRestorer.run(driverStartUp);
    }
}
