package dev.clockwise;

import dev.clockwise.error.NoDeviceException;
import dev.clockwise.internal.driver.DeviceSpec;
import dev.clockwise.internal.driver.Discovery;
import dev.clockwise.trace.DeviceInfo;
import dev.clockwise.trace.DeviceType;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** An OpenCL device or sub-device. It is a value that lasts as long as the process, and needs no closing. */
public final class Device {
    final DeviceSpec spec;

    Device(DeviceSpec spec) {
        this.spec = spec;
    }

    /**
     * Returns the devices of all platforms that work, in the loader's order.
     *
     * @throws NoDeviceException saying what to install, if there are none
     */
    public static List<Device> all() {
        return Discovery.shared().devices().stream().map(Device::new).toList();
    }

    /**
     * Returns the best device that matches a type ({@code gpu}, {@code cpu} or {@code accelerator}), an index into {@link
     * #all()}, or a part of its name, vendor or platform in any case.
     *
     * @throws NoDeviceException listing the devices, if none matches
     */
    public static Device matching(String selector) {
        return DeviceChoice.ranked(all(), selector).get(0);
    }

    /** Returns the driver's name for it. */
    public String name() {
        return spec.info().name();
    }

    /** Returns what kind of hardware it is. */
    public DeviceType type() {
        return spec.info().type();
    }

    /** Returns what identifies it in reports: its vendor, platform and driver. */
    public DeviceInfo info() {
        return spec.info();
    }

    /** Returns the OpenCL version as the driver words it. */
    public String version() {
        return spec.version();
    }

    /** Returns the number of cores or multiprocessors. */
    public int computeUnits() {
        return spec.info().computeUnits();
    }

    /** Returns the size of its memory. */
    public long globalMemoryBytes() {
        return spec.globalMemoryBytes();
    }

    /** Returns the size of the largest buffer or image. */
    public long maxAllocationBytes() {
        return spec.maxAllocationBytes();
    }

    /** Returns the local memory that one group may use. */
    public long localMemoryBytes() {
        return spec.localMemoryBytes();
    }

    /** Returns the cache size that the driver states, which can be far below the real one. */
    public long cacheBytes() {
        return spec.cacheBytes();
    }

    /** Returns the most work-items in a group. A {@linkplain Kernel#maxGroupSize() kernel's own limit} may be lower. */
    public long maxGroupSize() {
        return spec.maxGroupSize();
    }

    /** Returns whether it has images and samplers. */
    public boolean hasImages() {
        return spec.images() != null;
    }

    /** Returns its extensions, such as {@code cl_khr_fp64}. */
    public Set<String> extensions() {
        return spec.extensions();
    }

    /** Returns whether both are of one platform, as the devices of a context must be. */
    public boolean sharesPlatformWith(Device other) {
        return spec.platform().equals(other.spec.platform());
    }

    /** Returns the most parts that it can be {@linkplain #split split} into, which is 1 for most GPUs. */
    public int maxParts() {
        return Math.max(1, Math.min(spec.maxSubDevices(), computeUnits()));
    }

    /** Returns sub-devices with equal numbers of its compute units. The same request gives the same devices. */
    public List<Device> split(int parts) {
        if (parts < 1 || parts > maxParts()) {
            throw new IllegalArgumentException(
                    "Cannot split " + name() + " into " + parts + " parts; it allows 1 to " + maxParts());
        }
        return parts == 1
                ? List.of(this)
                : Discovery.shared().partition(spec, parts).stream()
                        .map(Device::new)
                        .toList();
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Device device && spec.isSameDevice(device.spec);
    }

    @Override
    public int hashCode() {
        return Long.hashCode(spec.info().id());
    }

    @Override
    public String toString() {
        return spec.info().toString();
    }
}
