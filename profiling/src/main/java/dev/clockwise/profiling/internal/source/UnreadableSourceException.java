package dev.clockwise.profiling.internal.source;

/** The source may mean something other than it seems to, so nothing can be ruled out. The message says why. */
public final class UnreadableSourceException extends Exception {
    private static final long serialVersionUID = 1;

    public UnreadableSourceException(String reason) {
        super(reason);
    }
}
