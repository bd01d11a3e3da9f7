package dev.clockwise.internal.transfer;

import dev.clockwise.internal.data.HostData;
import dev.clockwise.internal.driver.Block;
import dev.clockwise.internal.driver.Handle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** One move between packed host data and a block of device memory of the same size. */
public record Transfer(boolean toDevice, Handle.Memory memory, Block block, HostData host) {
    /** Copies a part of the host data to or from staging memory, whichever way the transfer goes. */
    void copy(long hostOffset, ByteBuffer memory, long memoryOffset, long bytes) {
        ByteBuffer staged = memory.slice((int) memoryOffset, (int) bytes).order(ByteOrder.nativeOrder());
        if (toDevice) {
            host.copyTo(hostOffset, staged);
        } else {
            host.copyFrom(hostOffset, staged);
        }
    }
}
