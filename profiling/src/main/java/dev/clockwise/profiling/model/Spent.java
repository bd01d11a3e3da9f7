package dev.clockwise.profiling.model;

/** What a host thread's time went on. Time that it was blocked is charged to what the device was doing meanwhile. */
public enum Spent {
    BUILDING("building"),
    /** Making, clearing and releasing memory and queues. */
    ALLOCATING("allocating"),
    /** Enqueueing commands and collecting their events. */
    ENQUEUEING("enqueueing"),
    /** What the driver does for the first launch of a kernel and shape before it starts. */
    FIRST_LAUNCH("first-launch preparation"),
    WAITING_FOR_KERNELS("waiting for kernels"),
    /** Reads, writes, copies, fills and maps. */
    WAITING_FOR_TRANSFERS("waiting for transfers"),
    /** Blocked for a command that the driver had but that had not started, with nothing else running. */
    START_LATENCY("waiting for commands to start"),
    /** Blocked for up to 50 µs after a command had ended. */
    WAKING_UP("waking up"),
    /** Outside Clockwise's calls. */
    USER_CODE("your code"),
    /** Blocked at a time that no command accounts for. */
    UNEXPLAINED("unexplained");

    private final String words;

    Spent(String words) {
        this.words = words;
    }

    @Override
    public String toString() {
        return words;
    }
}
