package dev.clockwise.internal.launch;

import dev.clockwise.internal.context.Resource;
import dev.clockwise.internal.driver.DeviceSpec;
import dev.clockwise.internal.driver.Enqueuer;
import dev.clockwise.internal.queue.Marker;
import dev.clockwise.internal.queue.Operation;
import dev.clockwise.trace.CommandInfo;
import dev.clockwise.trace.CommandKind;

/** A call over a range. */
public final class LaunchOperation implements Operation.OnDevice {
    private final Call call;
    private final Geometry geometry;

    private LaunchOperation(Call call, Geometry geometry) {
        this.call = call;
        this.geometry = geometry;
    }

    public static Operation of(Call call, Geometry geometry) {
        LaunchOperation launch = new LaunchOperation(call, geometry);
        return geometry.grid().size().volume() == 0 ? Marker.insteadOf(launch) : launch;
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
        return new CommandInfo(CommandKind.KERNEL, name, defaultName(), geometry.shape, call.scalarHash(), 0);
    }

    @Override
    public void check(DeviceSpec device) {
        call.requireOpen.run();
        geometry.check(device, call.localBytes);
    }

    @Override
    public boolean claimFirst(DeviceSpec device) {
        return call.kernel.claimFirst(device, geometry.shape);
    }

    @Override
    public boolean isProven(DeviceSpec device) {
        return geometry.isProven(device);
    }

    @Override
    public void markProven(DeviceSpec device) {
        call.kernel.markProven(geometry.variant(device));
    }

    @Override
    public void enqueue(Enqueuer enqueuer) {
        enqueuer.kernel(call.kernel.bind(call.values), geometry.offset, geometry.global, geometry.group);
    }

    @Override
    public String toString() {
        return call + " over " + geometry.shape;
    }
}
