package dev.clockwise.profiling.internal.record;

/** A thread that hands a {@link Recording} the calls that other threads made earlier. */
public interface StandIn {
    /** Returns the thread that made the call being handed over. */
    Thread caller();

    /** Returns the line that made it, or nothing. */
    String site();
}
