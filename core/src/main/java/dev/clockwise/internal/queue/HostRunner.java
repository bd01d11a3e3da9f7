package dev.clockwise.internal.queue;

import dev.clockwise.error.ClException;
import dev.clockwise.error.OutOfDeviceMemoryException;
import dev.clockwise.trace.Timing;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Starts a queue's held commands when their turn comes: on a thread of the queue's own, or on the caller's if that is waiting. */
final class HostRunner extends Worker {
    private final NativeQueue queue;
    private final Dispatcher dispatcher;
    private final IssuedCommands issued;
    private final QueueFailure failure;

    private final ConcurrentLinkedQueue<HeldCommands.Place> ready = new ConcurrentLinkedQueue<>();

    HostRunner(Dispatcher dispatcher) {
        super(dispatcher.queue.context(), "queue");
        this.queue = dispatcher.queue;
        this.dispatcher = dispatcher;
        this.issued = dispatcher.issued;
        this.failure = issued.failure;
    }

    void schedule(HeldCommands.Place place) {
        ready.add(place);
        wake();
    }

    @Override
    long work() {
        for (HeldCommands.Place place = ready.poll(); place != null && !context.hasStopped(); place = ready.poll()) {
            if (place.command.operation() instanceof Operation.OnHost) {
                issued.flushQuietly();
                carryOut(place.command, place.inherited(), false);
            } else {
                passOn(place.command, place.inherited());
            }
        }
        // Nobody else may be about to wait, and some drivers start nothing before a flush.
        issued.flushQuietly();
        return Long.MAX_VALUE;
    }

    private void passOn(Submission command, @Nullable ClException inherited) {
        issued.makeRoom();
        synchronized (context.lock) {
            try {
                if (inherited != null) {
                    failure.fail(command, inherited, false);
                } else if (!context.hasStopped()) {
                    dispatcher.dispatch(command);
                }
            } catch (ClException e) {
                failure.fail(command, e, true);
            }
        }
        issued.tidy();
    }

    /** Carries out a command that takes a host thread, and ends it. Returns its own failure, which the queue keeps too unless the caller will throw it. */
    @Nullable
    Throwable carryOut(Submission command, @Nullable ClException inherited, boolean callerThrows) {
        Run run = new Run(command, inherited);
        command.runningOnHost = true;
        try {
            boolean ran = context.unlessClosed(run);
            synchronized (context.lock) {
                if (!ran || context.hasStopped()) {
                    command.runningOnHost = false;
                    command.abandon();
                } else if (run.thrown != null && callerThrows) {
                    command.finish(Submission.Outcome.failed(QueueFailure.of(run.thrown), true));
                } else if (run.thrown != null) {
                    failure.fail(command, QueueFailure.of(run.thrown), true);
                } else if (run.inherited != null) {
                    failure.fail(command, run.inherited, false);
                } else {
                    command.finish(new Submission.Outcome(null, false, run.timing, run.start, 0));
                }
            }
            return run.thrown;
        } finally {
            command.runningOnHost = false;
        }
    }

    /** The part of one command that runs without the lock, and what came of it. */
    private final class Run implements BooleanSupplier {
        private final Submission command;
        private final Operation.OnHost operation;
        private @Nullable ClException inherited;
        private @Nullable Throwable thrown;
        private @Nullable Timing timing;
        private long start;

        Run(Submission command, @Nullable ClException inherited) {
            this.command = command;
            this.operation = (Operation.OnHost) command.operation();
            this.inherited = inherited;
        }

        @Override
        public boolean getAsBoolean() {
            try {
                boolean queuesBehind = awaitEarlierWork();
                if (inherited == null && !context.hasStopped()) {
                    long ahead = queue.issued();
                    start = command.clock();
                    transfer();
                    if (queuesBehind && thrown == null) {
                        issued.settleThrough(ahead, null);
                        // The driver reports success for a read behind a failed command.
                        inherited = failure.inheritedBy(command, ahead + 1);
                    }
                }
            } catch (ClException e) {
                thrown = e;
            }
            return true;
        }

        /** Returns whether it has left the queue's earlier commands for the driver to wait for. */
        private boolean awaitEarlierWork() {
            for (int i = 0; inherited == null && i < command.prerequisites().size(); i++) {
                command.prerequisites().get(i).join(Deadline.NEVER);
            }
            boolean queuesBehind =
                    inherited == null && operation.canQueueBehind() && queue.endsInOrder() && !issued.mayFailUnseen();
            // Also after a failure, so that no earlier download still writes when the caller hears of it.
            if (!queuesBehind && queue.waitsForAll(operation)) {
                dispatcher.drain(Deadline.NEVER);
            }
            inherited = inherited != null ? inherited : failure.inheritedBy(command, Long.MAX_VALUE);
            return queuesBehind;
        }

        /** What the operation throws is the command's failure alone, since it keeps none of the context's books. */
        private void transfer() {
            QueueTurn turn = queue.turn(command.isTimed());
            try {
                operation.run(turn);
                timing = turn.timing();
            } catch (ClException e) {
                if (e instanceof OutOfDeviceMemoryException && dispatcher.allocator.freeSpares()) {
                    transfer();
                } else {
                    thrown = queue.withCommandsInFlight(e);
                }
            } catch (RuntimeException | Error e) {
                thrown = e;
            }
        }
    }
}
