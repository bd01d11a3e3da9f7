package dev.clockwise;

import dev.clockwise.internal.driver.DeviceSpec;
import dev.clockwise.internal.driver.Quirks;
import dev.clockwise.internal.driver.Timebase;
import dev.clockwise.internal.util.Settings;
import dev.clockwise.trace.DeviceInfo;
import dev.clockwise.trace.DeviceType;

/** The real device, described as another, so that what depends on the kind of driver can be tested on any. */
final class Poses {
    private Poses() {}

    static Device real() {
        return Device.matching(Settings.get("device").orElse(""));
    }

    static Device discreteGpu() {
        return as(DeviceType.DISCRETE_GPU, real().info().platform());
    }

    static Device as(DeviceType type, String platform) {
        // Its clock is measured on the real driver.
        Context.create(real()).close();
        return as(type, platform, real().spec.timebase());
    }

    static Device as(DeviceType type, String platform, Timebase timebase) {
        DeviceSpec real = real().spec;
        DeviceInfo info = real.info();
        DeviceInfo posed = new DeviceInfo(
                info.id(),
                info.name(),
                type,
                info.vendor(),
                platform,
                info.driverVersion(),
                info.computeUnits(),
                info.timerResolutionNanos());
        return new Device(new DeviceSpec(
                real.raw(),
                real.platform(),
                posed,
                real.version(),
                real.identity(),
                real.extensions(),
                real.globalMemoryBytes(),
                real.maxAllocationBytes(),
                real.localMemoryBytes(),
                real.constantMemoryBytes(),
                real.cacheBytes(),
                real.alignmentBytes(),
                real.maxGroupSize(),
                real.maxGroupExtent(),
                real.addressBits(),
                real.outOfOrderQueues(),
                real.maxSubDevices(),
                real.images(),
                Quirks.of(posed),
                timebase));
    }
}
