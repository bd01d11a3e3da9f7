package dev.clockwise.internal.launch;

import dev.clockwise.internal.context.Resource;
import dev.clockwise.internal.driver.DeviceSpec;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;

/** A kernel with all its arguments. */
public final class Call {
    final NativeKernel kernel;
    final Runnable requireOpen;
    final Resource[] resources;
    final long localBytes;
    final Value[] values;

    /** Takes over the array. {@code requireOpen} throws once the user has closed their kernel. */
    public Call(NativeKernel kernel, Runnable requireOpen, Value[] values) {
        this.kernel = kernel;
        this.requireOpen = requireOpen;
        this.values = values;
        int count = 1;
        long local = 0;
        for (Value value : values) {
            if (value instanceof Value.Pointer pointer && pointer.memory() != null) {
                count++;
            } else if (value instanceof Value.Local memory) {
                // Capped so that the sum cannot overflow.
                local += Math.min(memory.bytes(), 1L << 48);
            }
        }
        this.localBytes = local;
        this.resources = new Resource[count];
        resources[0] = kernel;
        for (Value value : values) {
            if (value instanceof Value.Pointer pointer && pointer.memory() != null) {
                resources[--count] = pointer.memory();
            }
        }
    }

    public List<Value> values() {
        return List.of(values);
    }

    /** Returns the local memory of the kernel's own variables and of the arguments. */
    public long localBytes(DeviceSpec device) {
        return kernel.limits(device).localBytes() + localBytes;
    }

    long scalarHash() {
        long hash = 0;
        for (Value value : values) {
            hash = 1_000_003 * hash + (value instanceof Value.Bits scalar ? scalar.bits() : 0);
        }
        return hash;
    }

    public Call with(int index, Value value) {
        Value[] changed = values.clone();
        changed[index] = value;
        return new Call(kernel, requireOpen, changed);
    }

    @Override
    public String toString() {
        return Arrays.stream(values).map(Value::toString).collect(Collectors.joining(", ", kernel.name() + "(", ")"));
    }
}
