package dev.clockwise.trace;

/** What a command does. */
public enum CommandKind {
    KERNEL,
    /** Host to device. */
    WRITE,
    /** Device to host. */
    READ,
    /** Device to device. */
    COPY,
    FILL,
    MAP,
    UNMAP,
    MIGRATE,
    /** A marker or a barrier. */
    MARKER,
    /** The clearing of a new buffer or image. */
    ZERO,
    /** A command that the application enqueued through JOCL. */
    EXTERNAL
}
