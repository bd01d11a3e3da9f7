package dev.clockwise.internal.launch;

import dev.clockwise.internal.driver.DeviceSpec;
import dev.clockwise.internal.driver.KernelCalls;
import dev.clockwise.trace.Extent;
import dev.clockwise.trace.LaunchShape;
import org.jspecify.annotations.Nullable;

/** The rules that a launch's groups must keep, each explained with a size that would. */
final class GroupRules {
    private GroupRules() {}

    /** Returns the rule that the shape breaks, or null. */
    static @Nullable String brokenBy(LaunchShape shape, KernelCalls.Limits limits, DeviceSpec device) {
        Extent group = shape.group();
        if (group == null) {
            return limits.mayHideRequiredGroup()
                    ? "its source has reqd_work_group_size, of which PoCL-Remote tells nothing, and it drops a launch"
                            + " in other groups. Give the groups with inGroupsOf"
                    : null;
        }
        int dimensions = shape.dimensions();
        Extent required = limits.requiredGroup();
        if (required != null && !required.equals(group)) {
            return "the kernel requires groups of " + required.toString(3) + ". Leave out inGroupsOf";
        }
        if (dimensions < 3 && (group.z() > 1 || (dimensions < 2 && group.y() > 1))) {
            return "the kernel requires groups of " + group.toString(3) + ", so the range needs more dimensions";
        }
        Extent widest = device.maxGroupExtent();
        if (group.volume() > limits.maxGroupSize()) {
            return "a group has " + group.volume() + " work-items, and this kernel may have " + limits.maxGroupSize()
                    + " on " + device.info().name() + advice(shape, group, limits, device);
        }
        if (group.x() > widest.x() || group.y() > widest.y() || group.z() > widest.z()) {
            return "a group may be at most " + widest.toString(dimensions) + " on "
                    + device.info().name() + advice(shape, group, limits, device);
        }
        Extent global = shape.global();
        if (!limits.unevenGroups() && !Grid.roundUp(global, group).equals(global)) {
            return "the range must be a multiple of the group"
                    + ". With roundedUp() it runs over "
                    + Grid.roundUp(global, group).toString(dimensions)
                    + ", and the kernel must skip the extra work-items"
                    + (required == null ? advice(shape, group, limits, device) : "");
        }
        return null;
    }

    private static String advice(LaunchShape shape, Extent asked, KernelCalls.Limits limits, DeviceSpec device) {
        Extent fit = new Extent(1, 1, 1);
        for (int d = 0; d < shape.dimensions(); d++) {
            long size = Math.min(
                    Math.min(asked.get(d), device.maxGroupExtent().get(d)), limits.maxGroupSize() / fit.volume());
            while (shape.global().get(d) % size != 0) {
                size--;
            }
            fit = fit.with(d, size);
        }
        return ". Groups of " + fit.toString(shape.dimensions()) + " would fit";
    }
}
