package dev.clockwise.internal.driver;

import org.jocl.Pointer;

/** An address in host memory. The driver checks no bounds, so whoever makes one has. */
public final class HostPointer {
    final Pointer raw;

    HostPointer(Pointer raw) {
        this.raw = raw;
    }

    /**
     * Points into a direct or array-backed buffer, counting from the start of its memory or of its array. A call that is given an array
     * stops garbage collection until it returns.
     */
    public static HostPointer to(java.nio.Buffer buffer, long byteOffset) {
        Pointer start = Pointer.to(buffer);
        return new HostPointer(byteOffset == 0 ? start : start.withByteOffset(byteOffset));
    }

    public HostPointer plus(long bytes) {
        // JOCL's copy leaves the address behind.
        return new HostPointer(JoclInternals.pointAt(raw.withByteOffset(bytes), raw.getNativePointer()));
    }
}
