package dev.clockwise.internal.queue;

import dev.clockwise.internal.context.Resource;
import dev.clockwise.internal.driver.DeviceSpec;
import dev.clockwise.internal.driver.Enqueuer;
import dev.clockwise.trace.CommandInfo;
import dev.clockwise.trace.CommandKind;
import org.jspecify.annotations.Nullable;

/** Does nothing but wait. It also stands in for commands over nothing, which drivers do not treat alike. */
public final class Marker implements Operation.OnDevice {
    public static final Marker MARKER = new Marker(null, "marker", Ordering.AFTER_ALL);
    public static final Marker BARRIER = new Marker(null, "barrier", Ordering.BARRIER);

    private static final Resource[] NONE = {};

    private final @Nullable Operation replaced;
    private final String name;
    private final Ordering ordering;

    private Marker(@Nullable Operation replaced, String name, Ordering ordering) {
        this.replaced = replaced;
        this.name = name;
        this.ordering = ordering;
    }

    /** Returns a marker that is checked and reported as {@code empty} would be. */
    public static Marker insteadOf(Operation empty) {
        return new Marker(empty, empty.defaultName(), empty.ordering());
    }

    @Override
    public Resource[] resources() {
        return replaced == null ? NONE : replaced.resources();
    }

    @Override
    public String defaultName() {
        return name;
    }

    @Override
    public CommandInfo describe(String label) {
        return replaced == null
                ? new CommandInfo(CommandKind.MARKER, label, null, null, 0, 0)
                : replaced.describe(label);
    }

    @Override
    public void check(DeviceSpec device) {
        if (replaced != null) {
            replaced.check(device);
        }
    }

    @Override
    public Ordering ordering() {
        return ordering;
    }

    @Override
    public void enqueue(Enqueuer enqueuer) {
        if (ordering == Ordering.BARRIER) {
            enqueuer.barrier();
        } else {
            enqueuer.marker();
        }
    }

    @Override
    public String toString() {
        return replaced == null ? name : replaced.toString();
    }
}
