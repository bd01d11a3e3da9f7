package dev.clockwise.trace;

/** The kinds of native handle that a context owns. */
public enum ResourceKind {
    CONTEXT,
    QUEUE,
    PROGRAM,
    KERNEL,
    /** Buffers, slices, and scratch memory whether lent out or waiting in the pool. */
    BUFFER,
    IMAGE,
    SAMPLER,
    EVENT,
    /** Pinned host memory that the application asked for. */
    PINNED,
    /** Pinned host memory that Clockwise keeps for its transfers. */
    STAGING
}
