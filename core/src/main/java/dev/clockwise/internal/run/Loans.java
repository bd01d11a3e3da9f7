package dev.clockwise.internal.run;

import java.util.ArrayDeque;
import java.util.Deque;

/**
 * The host memory that one queue's commands have borrowed with no event to say when they end, since an event costs more than a small
 * transfer. It is given back once the queue is known to be past them.
 */
final class Loans {
    /** After so many, one command has an event, so that memory comes back even if the application never waits. */
    private static final int MOST_IN_A_ROW = 32;

    private final Engine engine;
    private final Deque<Loan> open = new ArrayDeque<>();
    private int inARow;

    private record Loan(long sequence, Operation.OnDevice operation) {}

    Loans(Engine engine) {
        this.engine = engine;
    }

    /** Returns whether the next borrower may go without an event. */
    boolean admit() {
        inARow = (inARow + 1) % (MOST_IN_A_ROW + 1);
        return inARow != 0;
    }

    void add(long sequence, Operation.OnDevice operation) {
        open.add(new Loan(sequence, operation));
        engine.countDirectDownload(operation, 1);
        for (Resource resource : operation.resources()) {
            resource.hold();
        }
    }

    void endThrough(long sequence) {
        while (!open.isEmpty() && open.getFirst().sequence <= sequence) {
            Operation.OnDevice operation = open.removeFirst().operation;
            engine.countDirectDownload(operation, -1);
            for (Resource resource : operation.resources()) {
                resource.drop();
            }
        }
    }
}
