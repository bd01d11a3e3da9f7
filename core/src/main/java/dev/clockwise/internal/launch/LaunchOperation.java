package dev.clockwise.internal.launch;

import dev.clockwise.internal.driver.DeviceSpec;
import dev.clockwise.internal.driver.Enqueuer;
import dev.clockwise.internal.memory.Allocation;
import dev.clockwise.internal.queue.Operation;
import dev.clockwise.trace.CommandInfo;
import dev.clockwise.trace.CommandKind;

/** A call over a range. */
public final class LaunchOperation extends Operation.OnDevice {
    private final Call call;
    private final Geometry geometry;

    public LaunchOperation(Call call, Geometry geometry) {
        super(CommandKind.KERNEL, 0, Ordering.FREE, call.resources);
        this.call = call;
        this.geometry = geometry;
    }

    @Override
    protected String defaultName() {
        return call.kernel.name();
    }

    @Override
    protected CommandInfo describe(String name) {
        long privateBytes =
                call.kernel.limits(call.kernel.context().devices().getFirst()).privateBytes();
        return new CommandInfo(kind, name, defaultName(), geometry.shape, call.scalarHash(), 0, privateBytes);
    }

    @Override
    protected void check(DeviceSpec device) {
        call.requireOpen.run();
        for (int i = 0; device.quirks().remote() && i < resources.length; i++) {
            if (resources[i] instanceof Allocation slice && slice.offset() > 0) {
                throw new IllegalArgumentException(
                        "Cannot give " + slice + " to " + call.kernel
                                + ": PoCL-Remote would give it the start of the buffer instead. Pass the buffer and an offset.");
            }
        }
        geometry.check(device, call.localBytes);
    }

    @Override
    protected boolean claimFirst(DeviceSpec device) {
        return geometry.shape.global().volume() > 0 && call.kernel.claimFirst(device, geometry.shape);
    }

    @Override
    protected boolean isProven(DeviceSpec device) {
        return geometry.isProven(device);
    }

    @Override
    protected void markProven(DeviceSpec device) {
        call.kernel.markProven(geometry.variant(device));
    }

    @Override
    public void enqueue(Enqueuer enqueuer) {
        if (geometry.shape.global().volume() == 0) {
            enqueuer.marker();
        } else {
            enqueuer.kernel(call.kernel.bind(call.values), geometry.offset, geometry.global, geometry.group);
        }
    }

    @Override
    public String toString() {
        return call + " over " + geometry.shape;
    }
}
