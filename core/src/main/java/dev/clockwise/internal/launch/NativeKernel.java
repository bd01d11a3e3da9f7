package dev.clockwise.internal.launch;

import dev.clockwise.internal.context.Owned;
import dev.clockwise.internal.context.Resource;
import dev.clockwise.internal.driver.DeviceSpec;
import dev.clockwise.internal.driver.Driver;
import dev.clockwise.internal.driver.Handle;
import dev.clockwise.internal.driver.KernelCalls;
import dev.clockwise.internal.util.Failures;
import dev.clockwise.trace.LaunchShape;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A driver's kernel. It remembers its arguments, which the context's lock keeps together with their launch. */
public final class NativeKernel extends Resource {
    /** Past this many shapes, a launch is no longer marked as the first of its shape. */
    private static final int MAX_SHAPES = 1024;

    private final Handle.Kernel handle;
    private final String name;
    private final KernelCalls.Limits[] limits;
    private final @Nullable Value[] bound;
    // Keyed by device and shape. Lists, because a record's first hash takes milliseconds to link.
    private final Set<List<Object>> launched = new HashSet<>();
    private final Set<List<Object>> proven = new HashSet<>();
    private Value @Nullable [] boundTogether;
    private @Nullable LaunchShape lastShape;
    private long lastDevice;

    private NativeKernel(Owned<Handle.Program> program, Handle.Kernel handle, String name, int parameters) {
        super(program.context(), program);
        this.handle = handle;
        this.name = name;
        this.bound = new Value[parameters];
        this.limits = context.devices().stream()
                .map(device -> context.driver().kernels().limits(handle, device))
                .toArray(KernelCalls.Limits[]::new);
    }

    public static NativeKernel of(Owned<Handle.Program> program, String name, int parameters) {
        Driver driver = program.context().driver();
        return program.use(() -> {
            Handle.Kernel handle = driver.kernels()
                    .create(
                            program.handle(),
                            name,
                            program.context().devices().getFirst().quirks());
            return register(Failures.orUndo(
                    () -> new NativeKernel(program, handle, name, parameters), () -> driver.release(handle)));
        });
    }

    public String name() {
        return name;
    }

    public KernelCalls.Limits limits(DeviceSpec device) {
        for (int i = 0; i < limits.length; i++) {
            if (context.devices().get(i).isSameDevice(device)) {
                return limits[i];
            }
        }
        throw new IllegalArgumentException(device.info() + " is not a device of the context of " + this);
    }

    @SuppressWarnings("ReferenceEquality") // a call never changes its array
    Handle.Kernel bind(Value[] values) {
        if (values != boundTogether) {
            boundTogether = null;
            for (int i = 0; i < values.length; i++) {
                if (!values[i].isSameAs(bound[i])) {
                    bound[i] = null;
                    values[i].set(context.driver().kernels(), handle, i);
                    bound[i] = values[i];
                }
            }
            boundTogether = values;
        }
        return handle;
    }

    boolean claimFirst(DeviceSpec device, LaunchShape shape) {
        if (lastDevice == device.info().id() && shape.equals(lastShape)) {
            return false;
        }
        lastDevice = device.info().id();
        lastShape = shape;
        return launched.size() < MAX_SHAPES && launched.add(List.of(lastDevice, shape));
    }

    /** Returns whether a launch has run well, of a variant for which the driver may compile code of its own. */
    boolean isProven(List<Object> variant) {
        return proven.contains(variant);
    }

    void markProven(List<Object> variant) {
        if (proven.size() == MAX_SHAPES) {
            proven.clear();
        }
        proven.add(variant);
    }

    @Override
    protected void free() {
        context.driver().release(handle);
    }

    @Override
    public String toString() {
        return "kernel " + name;
    }
}
