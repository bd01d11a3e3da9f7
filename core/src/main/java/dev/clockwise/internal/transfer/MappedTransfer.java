package dev.clockwise.internal.transfer;

import static java.util.Objects.requireNonNull;

import dev.clockwise.internal.driver.Enqueuer;
import dev.clockwise.internal.driver.Handle;
import dev.clockwise.internal.queue.QueueTurn;
import org.jspecify.annotations.Nullable;

/** The {@link TransferPath#MAPPED} path. */
final class MappedTransfer implements Enqueuer.Enqueueable {
    private final Transfer transfer;
    private Handle.@Nullable Mapped mapped;

    MappedTransfer(Transfer transfer) {
        this.transfer = transfer;
    }

    void run(QueueTurn turn, CopyThreads threads) {
        // One at a time for each buffer, since drivers confuse mappings that start together.
        synchronized (transfer.memory().mapLock) {
            try {
                turn.run(this);
                RingCopier.copyWhole(transfer.copy(), requireNonNull(mapped).unchecked(), threads);
            } finally {
                Handle.Mapped made = mapped;
                if (made != null) {
                    turn.run(enqueuer -> enqueuer.unmap(made));
                }
            }
        }
    }

    @Override
    public void enqueue(Enqueuer enqueuer) {
        mapped = enqueuer.map(transfer.memory(), transfer.block(), !transfer.toDevice(), transfer.toDevice());
    }
}
