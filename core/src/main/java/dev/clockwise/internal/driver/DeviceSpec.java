package dev.clockwise.internal.driver;

import dev.clockwise.trace.DeviceInfo;
import dev.clockwise.trace.Extent;
import java.util.Set;
import org.jocl.cl_device_id;
import org.jocl.cl_platform_id;
import org.jspecify.annotations.Nullable;

/**
 * A device and its limits, read once.
 *
 * @param identity everything that could make a program binary unfit for another device
 */
public record DeviceSpec(
        cl_device_id raw,
        cl_platform_id platform,
        DeviceInfo info,
        String version,
        String identity,
        Set<String> extensions,
        long globalMemoryBytes,
        long maxAllocationBytes,
        long localMemoryBytes,
        long constantMemoryBytes,
        long cacheBytes,
        int alignmentBytes,
        long maxGroupSize,
        Extent maxGroupExtent,
        int addressBits,
        boolean outOfOrderQueues,
        int maxSubDevices,
        @Nullable ImageLimits images,
        Quirks quirks,
        Timebase timebase) {

    /** The largest images, in pixels and layers. */
    public record ImageLimits(Extent max2d, Extent max3d, long maxLayers) {}

    public boolean isSameDevice(DeviceSpec other) {
        return info.id() == other.info.id();
    }
}
