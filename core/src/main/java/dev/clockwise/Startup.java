package dev.clockwise;

import dev.clockwise.internal.driver.DeviceSpec;
import dev.clockwise.internal.driver.Discovery;
import dev.clockwise.internal.driver.NativeLibrary;
import dev.clockwise.internal.signal.SignalGuard;
import dev.clockwise.internal.util.Background;
import dev.clockwise.internal.util.DeferredLog;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.slf4j.LoggerFactory;

/**
 * The first listing of devices. Drivers take a tenth of a second or more to start, in native code, so that is left to another thread
 * while the caller {@linkplain Rehearsal rehearses} its next calls.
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
            return Discovery.shared().devicesWithoutLogging();
        });
        try {
            NativeLibrary.load();
            // Setting up a logging back end runs the application's code, which belongs on its own thread.
            LoggerFactory.getILoggerFactory();
            Rehearsal.run();
        } finally {
            listing.await();
            DeferredLog.flush();
        }
        return listing.result();
    }
}
