package dev.clockwise.internal.queue;

/** What is to be learnt of a command. Each costs more than the one before. */
public enum Tracking {
    NONE,
    /** When it has ended, and whether it failed. */
    COMPLETION,
    TIMESTAMPS
}
