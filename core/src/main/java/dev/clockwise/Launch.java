package dev.clockwise;

import static java.util.Objects.requireNonNullElse;

import com.google.errorprone.annotations.CheckReturnValue;
import dev.clockwise.internal.launch.Call;
import dev.clockwise.internal.launch.Geometry;
import dev.clockwise.internal.launch.Grid;
import dev.clockwise.internal.launch.LaunchOperation;
import dev.clockwise.internal.queue.CommandSpec;
import dev.clockwise.internal.util.Shares;
import dev.clockwise.trace.Extent;
import java.util.List;

/**
 * A kernel with its arguments and range. Without {@link #inGroupsOf} the groups are those that the kernel requires, or else
 * the driver's choice. Groups that do not fit the device are refused when the launch is enqueued, with a size that would.
 */
@CheckReturnValue
public final class Launch extends Command {
    private final Kernel kernel;
    private final Call call;
    private final Geometry geometry;

    Launch(CommandSpec spec, Kernel kernel, Call call, Geometry geometry) {
        super(spec);
        this.kernel = kernel;
        this.call = call;
        this.geometry = geometry;
    }

    /** Returns the kernel that it runs. Its range and groups are in {@link #info}. */
    public Kernel kernel() {
        return kernel;
    }

    /**
     * Returns its arguments in a form that {@link Kernel#with} takes: buffers, images and samplers as they were given, scalars as
     * numbers of their parameter's width, and all else as an {@link Argument}.
     */
    public List<Object> arguments() {
        return call.values().stream().map(Argument::standingFor).toList();
    }

    /** Returns its first global id in each dimension. */
    public Extent offset() {
        return requireNonNullElse(geometry.grid().offset(), new Extent(0, 0, 0));
    }

    /** Returns the local memory that each of its groups takes, for the kernel's variables and for the arguments. */
    public long localMemoryBytes(Device device) {
        return call.localBytes(device.spec);
    }

    /** Returns this launch in groups of a size that divides the range. */
    public Launch inGroupsOf(long x) {
        return over(geometry.grid().inGroupsOf(1, new Extent(x, 1, 1)));
    }

    /** Returns this 2-D launch in groups. */
    public Launch inGroupsOf(long x, long y) {
        return over(geometry.grid().inGroupsOf(2, new Extent(x, y, 1)));
    }

    /** Returns this 3-D launch in groups. */
    public Launch inGroupsOf(long x, long y, long z) {
        return over(geometry.grid().inGroupsOf(3, new Extent(x, y, z)));
    }

    /** Returns this launch with its range grown to whole groups. The kernel must skip the extra work-items. */
    public Launch roundedUp() {
        return over(geometry.grid().roundedUp());
    }

    /** Returns this launch with its global ids starting at an offset. */
    public Launch startingAt(long x) {
        return over(geometry.grid().startingAt(1, new Extent(x, 0, 0)));
    }

    /** Returns this 2-D launch with its global ids starting at an offset. */
    public Launch startingAt(long x, long y) {
        return over(geometry.grid().startingAt(2, new Extent(x, y, 0)));
    }

    /** Returns this 3-D launch with its global ids starting at an offset. */
    public Launch startingAt(long x, long y, long z) {
        return over(geometry.grid().startingAt(3, new Extent(x, y, z)));
    }

    /** Returns this launch with another value for one parameter. */
    public Launch with(String parameter, Object value) {
        Call changed = kernel.change(call, parameter, value);
        return new Launch(spec.doing(new LaunchOperation(changed, geometry)), kernel, changed, geometry);
    }

    /** Cuts the range into equal parts, as {@link #splitBy} does. */
    public List<Launch> split(int parts) {
        return splitBy(Shares.equal(parts));
    }

    /**
     * Cuts the last dimension into a launch for each weight, in whole groups. Global ids stay as they were, while group ids
     * and the global size are each part's own. Devices that write at the same time need {@linkplain Buffer#split slices} of
     * their own.
     */
    public List<Launch> splitBy(double... weights) {
        return geometry.grid().split(weights).stream().map(this::over).toList();
    }

    @Override
    public Launch named(String label) {
        return new Launch(labelled(label), kernel, call, geometry);
    }

    @Override
    public Launch after(Event... events) {
        return new Launch(waitingFor(events), kernel, call, geometry);
    }

    private Launch over(Grid grid) {
        Geometry changed = kernel.geometry(grid);
        return new Launch(spec.doing(new LaunchOperation(call, changed)), kernel, call, changed);
    }
}
