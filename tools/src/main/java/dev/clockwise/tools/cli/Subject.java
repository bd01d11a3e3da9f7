package dev.clockwise.tools.cli;

import dev.clockwise.Invocation;
import dev.clockwise.Kernel;
import dev.clockwise.Launch;
import dev.clockwise.trace.Extent;
import java.util.Optional;

/**
 * A kernel to be timed, with its range.
 *
 * @param groups {@link Sizes#AUTO} if the driver chooses
 */
record Subject(String name, Kernel kernel, Sizes range, Sizes groups) {
    Launch launch(Object... arguments) {
        Invocation call = kernel.with(arguments);
        Launch launch = switch (range.dimensions()) {
            case 1 -> call.over(range.get(0));
            case 2 -> call.over(range.get(0), range.get(1));
            default -> call.over(range.get(0), range.get(1), range.get(2));
        };
        Launch grouped = switch (groups.dimensions()) {
            case 0 -> launch;
            case 1 -> launch.inGroupsOf(groups.get(0));
            case 2 -> launch.inGroupsOf(groups.get(0), groups.get(1));
            default -> launch.inGroupsOf(groups.get(0), groups.get(1), groups.get(2));
        };
        return grouped.named(name);
    }

    /** Returns the work-items of a group, if the user or the kernel has fixed them. */
    Optional<Long> groupVolume() {
        return groups.equals(Sizes.AUTO)
                ? kernel.requiredGroupSize().map(Extent::volume)
                : Optional.of(groups.volume());
    }

    @Override
    public String toString() {
        return name + " over " + range + (groups.equals(Sizes.AUTO) ? "" : " in groups of " + groups);
    }
}
