package dev.clockwise.internal.transfer;

import dev.clockwise.internal.data.HostData;
import dev.clockwise.internal.driver.Block;
import dev.clockwise.internal.driver.Handle;

/** One move between packed host data and a block of device memory of the same size. */
public record Transfer(boolean toDevice, Handle.Memory memory, Block block, HostData host) {
    /** Returns the host's share of the work, when the data goes through staging memory or a mapping. */
    Copy copy() {
        return new Copy(host, block.elementBytes(), toDevice);
    }
}
