package dev.clockwise.internal.transfer;

import dev.clockwise.internal.queue.QueueTurn;
import java.lang.foreign.MemorySegment;

/** The {@link TransferPath#STAGED} path. */
final class StagedTransfer {
    private StagedTransfer() {}

    static void run(QueueTurn turn, Transfer transfer, MemorySegment area) {
        MemorySegment staging = area.asSlice(0, transfer.block().bytes());
        if (transfer.toDevice()) {
            transfer.host().copyTo(0, staging);
        }
        turn.run(transfer.call(transfer.block(), staging));
        if (!transfer.toDevice()) {
            transfer.host().copyFrom(0, staging);
        }
    }
}
