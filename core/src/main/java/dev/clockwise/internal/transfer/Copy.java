package dev.clockwise.internal.transfer;

import dev.clockwise.internal.data.HostData;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** A copy of host data to or from native memory, which may be cut between any two elements. */
public record Copy(HostData host, int elementBytes, boolean fromHost) {
    void part(long hostOffset, ByteBuffer memory, long memoryOffset, long bytes) {
        ByteBuffer part = memory.slice((int) memoryOffset, (int) bytes).order(ByteOrder.nativeOrder());
        if (fromHost) {
            host.copyTo(hostOffset, part);
        } else {
            host.copyFrom(hostOffset, part);
        }
    }
}
