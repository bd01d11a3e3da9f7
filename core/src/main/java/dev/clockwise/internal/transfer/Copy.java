package dev.clockwise.internal.transfer;

import dev.clockwise.internal.data.HostData;
import java.lang.foreign.MemorySegment;

/** A copy of host data to or from native memory, which may be cut between any two elements. */
public record Copy(HostData host, int elementBytes, boolean fromHost) {
    void part(long hostOffset, MemorySegment memory) {
        if (fromHost) {
            host.copyTo(hostOffset, memory);
        } else {
            host.copyFrom(hostOffset, memory);
        }
    }
}
