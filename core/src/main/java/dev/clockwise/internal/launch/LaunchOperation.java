package dev.clockwise.internal.launch;

import dev.clockwise.internal.driver.DeviceSpec;
import dev.clockwise.internal.driver.Enqueuer;
import dev.clockwise.internal.driver.KernelCalls;
import dev.clockwise.internal.run.Marker;
import dev.clockwise.internal.run.Operation;
import dev.clockwise.internal.run.Resource;
import dev.clockwise.trace.CommandInfo;
import dev.clockwise.trace.CommandKind;
import dev.clockwise.trace.Extent;
import dev.clockwise.trace.LaunchShape;
import org.jspecify.annotations.Nullable;

/** A call over a range. */
public final class LaunchOperation implements Operation.OnDevice {
    private final Call call;
    private final Grid grid;
    private final LaunchShape shape;
    private final long[] global;
    private final long @Nullable [] group;
    private final long @Nullable [] offset;
    /** The last device on which it was found to fit. Guarded by the context's lock. */
    private @Nullable DeviceSpec fits;

    private LaunchOperation(Call call, Grid grid) {
        this.call = call;
        this.grid = grid;
        this.shape = grid.shape();
        this.global = grid.toArray(shape.global());
        Extent groupSize = grid.group();
        Extent start = grid.offset();
        this.group = groupSize == null ? null : grid.toArray(groupSize);
        this.offset = start == null ? null : grid.toArray(start);
    }

    public static Operation of(Call call, Grid grid) {
        LaunchOperation launch = new LaunchOperation(call, grid);
        return grid.size().volume() == 0 ? Marker.insteadOf(launch) : launch;
    }

    @Override
    public Resource[] resources() {
        return call.resources;
    }

    @Override
    public String defaultName() {
        return call.kernel.name();
    }

    @Override
    public CommandInfo describe(String name) {
        return new CommandInfo(CommandKind.KERNEL, name, call.kernel.name(), shape, 0);
    }

    @Override
    @SuppressWarnings("ReferenceEquality") // a device is described once
    public void check(DeviceSpec device) {
        call.requireOpen.run();
        if (fits != device) {
            String problem = problemOn(device);
            if (problem != null) {
                throw new IllegalArgumentException(
                        "Cannot launch " + call.kernel.name() + " over " + shape + ": " + problem + ".");
            }
            fits = device;
        }
    }

    private @Nullable String problemOn(DeviceSpec device) {
        KernelCalls.Limits limits = call.kernel.limits(device);
        long local = limits.localBytes() + call.localBytes;
        if (local > device.localMemoryBytes()) {
            return "it needs " + local + " bytes of local memory (" + call.localBytes + " for its arguments), and "
                    + device.info().name() + " has " + device.localMemoryBytes() + ". Use smaller tiles";
        }
        for (int d = 0; device.addressBits() < Long.SIZE && d < grid.dimensions(); d++) {
            if ((global[d] + (offset == null ? 0 : offset[d])) >> device.addressBits() != 0) {
                return device.info().name() + " counts work-items in " + device.addressBits() + " bits";
            }
        }
        return GroupRules.brokenBy(shape, limits, device);
    }

    @Override
    public boolean claimFirst(DeviceSpec device) {
        return call.kernel.claimFirst(device, shape);
    }

    @Override
    public void enqueue(Enqueuer enqueuer) {
        enqueuer.kernel(call.kernel.bind(call.values), offset, global, group);
    }

    @Override
    public String toString() {
        return call + " over " + shape;
    }
}
