package dev.clockwise;

import com.google.errorprone.annotations.CheckReturnValue;
import dev.clockwise.internal.launch.Call;
import dev.clockwise.internal.launch.Geometry;
import dev.clockwise.internal.launch.Grid;
import dev.clockwise.internal.launch.LaunchOperation;
import dev.clockwise.internal.queue.CommandSpec;

/** A kernel with its arguments, which becomes a {@link Launch} once it has a range. Immutable. */
@CheckReturnValue
public final class Invocation {
    private final Kernel kernel;
    private final Call call;

    Invocation(Kernel kernel, Call call) {
        this.kernel = kernel;
        this.call = call;
    }

    /** Returns a launch of {@code x} work-items. A range of none does nothing. */
    public Launch over(long x) {
        return over(1, x, 1, 1);
    }

    /** Returns a launch over two dimensions. */
    public Launch over(long x, long y) {
        return over(2, x, y, 1);
    }

    /** Returns a launch over three dimensions. */
    public Launch over(long x, long y, long z) {
        return over(3, x, y, z);
    }

    private Launch over(int dimensions, long x, long y, long z) {
        Geometry geometry = kernel.geometry(Grid.over(dimensions, x, y, z, kernel.requiredGroup()));
        return new Launch(new CommandSpec(new LaunchOperation(call, geometry)), kernel, call, geometry);
    }

    @Override
    public String toString() {
        return call.toString();
    }
}
