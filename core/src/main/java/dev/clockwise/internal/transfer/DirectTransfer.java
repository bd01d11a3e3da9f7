package dev.clockwise.internal.transfer;

import dev.clockwise.internal.queue.QueueTurn;
import java.lang.foreign.MemorySegment;

/** The {@link TransferPath#DIRECT} path. */
final class DirectTransfer {
    private DirectTransfer() {}

    /** The call blocks because the JVM keeps the segment's arena open for just as long as a native call has it. */
    static void run(QueueTurn turn, Transfer transfer, MemorySegment host) {
        turn.run(enqueuer -> enqueuer.transfer(transfer.toDevice(), true, transfer.memory(), transfer.block(), host));
    }
}
