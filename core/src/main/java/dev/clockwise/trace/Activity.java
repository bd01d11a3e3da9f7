package dev.clockwise.trace;

/** What a thread was doing inside Clockwise. */
public enum Activity {
    /** Building a program or making a kernel. */
    BUILD,
    /** Making a buffer, image or queue. */
    ALLOCATE,
    /** Closing something. */
    RELEASE,
    /** Enqueueing or flushing, and collecting the events that have finished. */
    ENQUEUE,
    /** Held back because a queue was at its limit of live events. */
    THROTTLE,
    /** Waiting for a queue or an event. */
    WAIT,
    /** In a blocking read, write or map, which includes waiting for the commands before it. */
    TRANSFER
}
