package dev.clockwise.internal.transfer;

import dev.clockwise.internal.data.HostData;
import dev.clockwise.internal.driver.Block;
import dev.clockwise.internal.driver.Enqueuer;
import dev.clockwise.internal.driver.Handle;
import java.lang.foreign.MemorySegment;

/** One move between packed host data and a block of device memory of the same size. */
record Transfer(boolean toDevice, Handle.Memory memory, Block block, HostData host) {
    /** Returns the host's share of the work, when the data goes through staging memory or a mapping. */
    Copy copy() {
        return new Copy(host, block.elementBytes(), toDevice);
    }

    /** Returns the call that moves a part between the device and native memory, and does not wait. */
    Enqueuer.Enqueueable call(Block part, MemorySegment staging) {
        return enqueuer -> enqueuer.transfer(toDevice, false, memory, part, staging);
    }
}
