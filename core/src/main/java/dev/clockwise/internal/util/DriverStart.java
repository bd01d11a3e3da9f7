package dev.clockwise.internal.util;

/** What all class loaders synchronize on while a driver starts, which drivers do not expect of two threads at once. */
public final class DriverStart {
    /** A string literal is the same object in every class loader. */
    public static final Object LOCK = "dev.clockwise: a driver is starting";

    private DriverStart() {}
}
