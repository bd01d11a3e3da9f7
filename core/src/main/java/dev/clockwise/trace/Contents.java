package dev.clockwise.trace;

/**
 * Identifies what was built or transferred. Equal data in one context gives equal numbers. It reads the application's memory, so it may
 * be asked only during the listener's call.
 */
public interface Contents {
    /** Returns the size of the data. */
    long bytes();

    /** Returns a hash of a few places, which costs next to nothing. */
    long sample();

    /** Returns a hash of all of it, which costs about as much as a transfer. */
    long checksum();
}
