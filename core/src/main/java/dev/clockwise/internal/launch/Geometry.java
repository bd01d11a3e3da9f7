package dev.clockwise.internal.launch;

import dev.clockwise.internal.driver.DeviceSpec;
import dev.clockwise.internal.driver.KernelCalls;
import dev.clockwise.trace.Extent;
import dev.clockwise.trace.LaunchShape;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A kernel's range in the forms that the driver and the listeners take. Launches with other arguments share it. */
public final class Geometry {
    final NativeKernel kernel;
    final LaunchShape shape;
    final long[] global;
    final long @Nullable [] group;
    final long @Nullable [] offset;

    private final Grid grid;
    // The last device on which it was found to fit, the local memory that the kernel leaves there, and the last on
    // which it has run. Guarded by the context's lock.
    private @Nullable DeviceSpec fits;
    private long freeLocalBytes;
    private long provenOnDevice;

    public Geometry(NativeKernel kernel, Grid grid) {
        this.kernel = kernel;
        this.grid = grid;
        this.shape = grid.shape();
        this.global = grid.toArray(shape.global());
        Extent groupSize = grid.group();
        Extent start = grid.offset();
        this.group = groupSize == null ? null : grid.toArray(groupSize);
        this.offset = start == null ? null : grid.toArray(start);
    }

    public Grid grid() {
        return grid;
    }

    @SuppressWarnings("ReferenceEquality") // a device is described once
    void check(DeviceSpec device, long argumentLocalBytes) {
        if (fits != device) {
            KernelCalls.Limits limits = kernel.limits(device);
            String problem = GroupRules.brokenBy(shape, limits, device);
            for (int d = 0; device.addressBits() < Long.SIZE && d < global.length; d++) {
                if ((global[d] + (offset == null ? 0 : offset[d])) >> device.addressBits() != 0) {
                    problem = device.info().name() + " counts work-items in " + device.addressBits() + " bits";
                }
            }
            if (problem != null) {
                throw refusal(problem);
            }
            fits = device;
            freeLocalBytes = device.localMemoryBytes() - limits.localBytes();
        }
        if (argumentLocalBytes > freeLocalBytes) {
            throw refusal("it needs " + (device.localMemoryBytes() - freeLocalBytes + argumentLocalBytes)
                    + " bytes of local memory (" + argumentLocalBytes + " for its arguments), and "
                    + device.info().name() + " has " + device.localMemoryBytes() + ". Use smaller tiles");
        }
    }

    boolean isProven(DeviceSpec device) {
        if (provenOnDevice != device.info().id() && kernel.isProven(variant(device))) {
            provenOnDevice = device.info().id();
        }
        return provenOnDevice == device.info().id();
    }

    /** PoCL compiles a kernel anew for each group size, for large ranges and for offsets other than zero. */
    List<Object> variant(DeviceSpec device) {
        return List.of(device.info().id(), shape, offset != null && !Arrays.equals(offset, new long[offset.length]));
    }

    private IllegalArgumentException refusal(String problem) {
        return new IllegalArgumentException("Cannot launch " + kernel.name() + " over " + shape + ": " + problem + ".");
    }
}
