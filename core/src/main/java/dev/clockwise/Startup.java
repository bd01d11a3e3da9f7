package dev.clockwise;

import dev.clockwise.internal.driver.DeviceSpec;
import dev.clockwise.internal.driver.Discovery;
import dev.clockwise.internal.driver.NativeLibrary;
import dev.clockwise.internal.util.Background;
import dev.clockwise.internal.util.Downcall;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.slf4j.LoggerFactory;

/** The first listing of devices. Linking the first foreign call takes as long as loading JOCL and logging, so the two go on side by side. */
final class Startup {
    private static final AtomicBoolean BEGUN = new AtomicBoolean();

    private Startup() {}

    static List<DeviceSpec> devices() {
        if (!BEGUN.getAndSet(true)) {
            // If it fails, so does what follows, with a better message.
            Background.start("linker", () -> Downcall.link());
            NativeLibrary.load();
            LoggerFactory.getILoggerFactory();
        }
        return Discovery.shared().devices();
    }
}
