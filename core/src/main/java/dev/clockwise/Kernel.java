package dev.clockwise;

import com.google.errorprone.annotations.CheckReturnValue;
import dev.clockwise.internal.launch.Call;
import dev.clockwise.internal.launch.Geometry;
import dev.clockwise.internal.launch.Grid;
import dev.clockwise.internal.launch.NativeKernel;
import dev.clockwise.internal.launch.Value;
import dev.clockwise.internal.program.Param;
import dev.clockwise.trace.Extent;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A kernel of a built program. It holds no arguments, so any number of threads may launch it at once.
 *
 * <p>Arguments are checked against the signature. A parameter takes:
 *
 * <ul>
 *   <li>scalar: a Java number, converted where nothing is lost but rounding. One of the same width passes its bits to an
 *       unsigned type;
 *   <li>vector: an array with a number for each lane;
 *   <li>struct: a record (see {@link Type#struct});
 *   <li>{@code global} or {@code constant} pointer: a {@link Buffer} of that type, or {@link Argument#NULL_BUFFER};
 *   <li>{@code local} pointer: {@link Argument#local};
 *   <li>image or sampler: an {@link Image} or a {@link Sampler};
 *   <li>any value: {@link Argument#bytes}.
 * </ul>
 */
public final class Kernel implements AutoCloseable {
    private final Program program;
    private final NativeKernel shared;
    private final List<Param> params;
    private final Arguments arguments;
    private final @Nullable Extent requiredGroup;
    private final AtomicBoolean closed = new AtomicBoolean();
    private final Runnable openCheck = this::requireOpen;
    // A loop that makes a new launch each time mostly repeats its range, without groups and then with them.
    private volatile @Nullable Geometry lastUngrouped;
    private volatile @Nullable Geometry lastGrouped;

    Kernel(Context context, Program program, NativeKernel shared, List<Param> params) {
        this.program = program;
        this.shared = shared;
        this.params = params;
        this.arguments = new Arguments(context, shared.name());
        this.requiredGroup =
                shared.limits(context.nativeContext.devices().get(0)).requiredGroup();
    }

    /** Returns its name in the source. */
    public String name() {
        return shared.name();
    }

    /** Returns the program that it is from. */
    public Program program() {
        return program;
    }

    /** Returns its parameters in order. */
    public List<Parameter> parameters() {
        return Parameter.of(params);
    }

    /** Returns the most work-items that one of its groups may have on every device of the context. */
    public long maxGroupSize() {
        return shared.context().leastOf(device -> shared.limits(device).maxGroupSize());
    }

    /** Returns the groups that its source requires with {@code reqd_work_group_size}. */
    public Optional<Extent> requiredGroupSize() {
        return Optional.ofNullable(requiredGroup);
    }

    /** Returns the number that the device likes a group's size to be a multiple of. */
    public long preferredGroupMultiple(Device device) {
        return shared.limits(device.spec).preferredMultiple();
    }

    /** Returns the private memory of one work-item, as the driver states it. Drivers for CPUs may state a fixed number. */
    public long privateMemoryBytes(Device device) {
        return shared.limits(device.spec).privateBytes();
    }

    /**
     * Gives all arguments by position. Arrays and records are copied now.
     *
     * @throws IllegalArgumentException naming the parameter, what it takes and what was given
     */
    @CheckReturnValue
    public Invocation with(Object... values) {
        requireOpen();
        if (values == null || values.length != params.size()) {
            throw new IllegalArgumentException(
                    "Kernel " + this + " takes " + params.size() + " arguments but was given "
                            + (values == null ? "null; for a null pointer pass Argument.NULL_BUFFER" : values.length));
        }
        Value[] converted = new Value[values.length];
        for (int i = 0; i < values.length; i++) {
            converted[i] = arguments.convert(params.get(i), values[i]);
        }
        return new Invocation(this, new Call(shared, openCheck, converted));
    }

    /** Gives all arguments by their parameters' names. */
    @CheckReturnValue
    public Invocation with(Map<String, ?> values) {
        values.keySet().forEach(this::indexOf);
        List<String> missing = params.stream()
                .map(Param::name)
                .filter(name -> !values.containsKey(name))
                .toList();
        if (!missing.isEmpty()) {
            throw new IllegalArgumentException(
                    "Kernel " + this + " was given no value for " + String.join(", ", missing));
        }
        return with(params.stream().map(param -> values.get(param.name())).toArray());
    }

    Call change(Call call, String name, Object value) {
        int index = indexOf(name);
        return call.with(index, arguments.convert(params.get(index), value));
    }

    private int indexOf(String name) {
        for (int i = 0; i < params.size(); i++) {
            if (params.get(i).name().equals(name)) {
                return i;
            }
        }
        throw new IllegalArgumentException("Kernel " + this + " has no parameter " + name);
    }

    @Nullable
    Extent requiredGroup() {
        return requiredGroup;
    }

    Geometry geometry(Grid grid) {
        Geometry last = grid.group() == null ? lastUngrouped : lastGrouped;
        if (last != null && last.grid().isSameAs(grid)) {
            return last;
        }
        Geometry made = new Geometry(shared, grid);
        if (grid.group() == null) {
            lastUngrouped = made;
        } else {
            lastGrouped = made;
        }
        return made;
    }

    private void requireOpen() {
        shared.requireOpen();
        if (closed.get()) {
            throw new IllegalStateException("Cannot use " + shared + ": it is closed. Get it from its program again.");
        }
    }

    /** Closes the kernel without waiting. Launches that are already enqueued still run. Closing twice is harmless. */
    @Override
    public void close() {
        if (!closed.getAndSet(true)) {
            program.giveBack(shared);
        }
    }

    /** Returns the signature. */
    @Override
    public String toString() {
        return params.stream().map(Param::toString).collect(Collectors.joining(", ", name() + "(", ")"));
    }
}
