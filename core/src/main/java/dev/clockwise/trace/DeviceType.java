package dev.clockwise.trace;

import java.util.Locale;

/** What kind of hardware a device is, in the order of preference for a default context. */
public enum DeviceType {
    DISCRETE_GPU,
    INTEGRATED_GPU,
    ACCELERATOR,
    CPU;

    /** Returns whether this is either kind of GPU. */
    public boolean isGpu() {
        return this == DISCRETE_GPU || this == INTEGRATED_GPU;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT)
                .replace('_', ' ')
                .replace("gpu", "GPU")
                .replace("cpu", "CPU");
    }
}
