package dev.clockwise;

import dev.clockwise.error.ClException;
import dev.clockwise.internal.context.NativeContext;
import dev.clockwise.internal.driver.DeviceSpec;
import dev.clockwise.internal.driver.Driver;
import dev.clockwise.internal.driver.Gate;
import dev.clockwise.internal.driver.Handle;
import dev.clockwise.internal.util.Failures;
import dev.clockwise.internal.util.Settings;
import dev.clockwise.trace.ListenerProvider;
import java.util.List;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Opens contexts: chooses the device, makes the native context, and attaches what the settings ask for. */
final class Contexts {
    private static final Logger LOG = LoggerFactory.getLogger(Context.class);

    private Contexts() {}

    /** Opens the first of the candidates whose driver works. */
    static Context onFirstThatWorks(List<Device> candidates, Gate gate) {
        Device device = candidates.get(0);
        try {
            Context context = on(List.of(device), gate);
            LOG.info("Using {}", device);
            return context;
        } catch (ClException e) {
            if (candidates.size() == 1) {
                throw e;
            }
            LOG.warn("Skipped {}: {}", device, e.getMessage());
            return onFirstThatWorks(candidates.subList(1, candidates.size()), gate);
        }
    }

    static Context on(List<Device> devices, Gate gate) {
        if (devices.isEmpty() || Set.copyOf(devices).size() < devices.size()) {
            throw new IllegalArgumentException("A context needs one or more different devices, not " + devices);
        }
        if (!devices.stream().allMatch(devices.get(0)::sharesPlatformWith)) {
            throw new IllegalArgumentException(
                    "The devices " + devices + " are of different platforms; create a context for each");
        }
        List<DeviceSpec> specs = devices.stream().map(device -> device.spec).toList();
        return open(specs, gate, driver -> driver.contexts().create(specs));
    }

    static Context open(List<DeviceSpec> devices, Gate gate, Function<Driver, Handle.Context> nativeContext) {
        Driver driver = new Driver(gate.suitedTo(devices));
        Handle.Context handle = nativeContext.apply(driver);
        NativeContext made = new NativeContext(driver, handle, devices);
        Context context = Failures.orUndo(() -> new Context(made), () -> made.close(_ -> {}, () -> {}));
        Failures.runOrUndo(
                () -> Settings.get("profile").ifPresent(file -> attachProviders(context, file)), context::close);
        return context;
    }

    private static void attachProviders(Context context, String setting) {
        ServiceLoader<ListenerProvider> providers =
                ServiceLoader.load(ListenerProvider.class, Contexts.class.getClassLoader());
        if (providers.findFirst().isEmpty()) {
            LOG.warn("clockwise.profile is set, but nothing is profiled: add clockwise-profiling to the class path");
        }
        providers.forEach(provider -> provider.attach(setting, context::listen));
    }
}
