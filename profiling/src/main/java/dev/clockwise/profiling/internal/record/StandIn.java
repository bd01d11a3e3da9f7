package dev.clockwise.profiling.internal.record;

/** A thread that hands a {@link Recording} the calls that other threads made earlier. */
public interface StandIn {
    /** Returns the thread that made the call being handed over. */
    Thread caller();

    /** Returns the line that made it, or nothing. */
    String site();

    /** Returns when it ended, by {@link System#nanoTime()}. */
    long time();

    /**
     * Returns how many runs the command being handed over stands for, or 0 if it was not timed.
     *
     * @param wanted how many the next ones like it should stand for
     */
    int weight(int wanted);
}
