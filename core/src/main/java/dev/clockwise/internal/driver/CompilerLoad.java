package dev.clockwise.internal.driver;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.clockwise.internal.util.Background;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;

/**
 * NVIDIA's driver loads its compiler when it is first given a program, which takes several times as long as the rest of a cached
 * build. An empty program has it do so while the process's first context is being set up.
 */
public final class CompilerLoad {
    private static final String EMPTY_PTX = ".version 6.0\n.target sm_50\n.address_size 64\n\0";
    private static final AtomicBoolean BEGUN = new AtomicBoolean();

    private CompilerLoad() {}

    /** Starts it, unless there is no need. The context must stay until it has ended. */
    public static Optional<Background<Boolean>> start(Handle.Context context, DeviceSpec device) {
        return device.isNvidia() && !BEGUN.getAndSet(true)
                ? Optional.of(Background.start("compiler-load", () -> load(context, device)))
                : Optional.empty();
    }

    private static boolean load(Handle.Context context, DeviceSpec device) {
        // Not the context's own driver, whose listeners and counts are for the application's work.
        Driver driver = new Driver(Gate.OPEN);
        driver.release(driver.programs().fromBinary(context, device, EMPTY_PTX.getBytes(UTF_8)));
        return true;
    }
}
