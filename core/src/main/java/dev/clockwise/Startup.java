package dev.clockwise;

import dev.clockwise.internal.driver.DeviceSpec;
import dev.clockwise.internal.driver.Discovery;
import dev.clockwise.internal.driver.NativeLibrary;
import dev.clockwise.internal.program.Rehearsal;
import dev.clockwise.internal.signal.SignalGuard;
import dev.clockwise.internal.util.Background;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;
import org.slf4j.LoggerFactory;

/**
 * The first listing of devices. Drivers take a tenth of a second or more to start, in native code, so that is left to another thread
 * while the caller loads what its next calls will need.
 */
final class Startup {
    private static final AtomicBoolean BEGUN = new AtomicBoolean();

    private Startup() {}

    static List<DeviceSpec> devices() {
        if (BEGUN.getAndSet(true)) {
            return Discovery.shared().devices();
        }
        Background<List<DeviceSpec>> listing = Background.start("discovery", () -> {
            SignalGuard.load();
            return Discovery.shared().devices();
        });
        try {
            NativeLibrary.load();
            // Setting up a logging back end runs the application's code, which belongs on its own thread.
            LoggerFactory.getILoggerFactory();
            Rehearsal.run(Source.of("").recipe);
            loadClassesUntil(listing::isDone);
        } finally {
            listing.await();
        }
        return listing.result();
    }

    /** Loads and verifies the classes that a context leads to, the nearest first. */
    private static void loadClassesUntil(BooleanSupplier done) {
        Set<Class<?>> seen = new HashSet<>();
        Deque<Class<?>> next = new ArrayDeque<>(List.of(Contexts.class, Context.class, Program.class, Launch.class));
        while (!next.isEmpty() && !done.getAsBoolean()) {
            Class<?> type = next.remove();
            if (type.getName().startsWith(Startup.class.getPackageName()) && seen.add(type)) {
                for (Field field : type.getDeclaredFields()) {
                    next.add(field.getType());
                }
                for (Method method : type.getDeclaredMethods()) {
                    next.add(method.getReturnType());
                }
            }
        }
    }
}
