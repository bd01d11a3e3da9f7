package dev.clockwise.profiling.benchmark;

/** The conditions under which a command is timed. They give different times, and results of different modes do not compare. */
public enum Mode {
    /** Right behind itself, on a busy device with warm caches. It repeats best, and is the default. */
    BACK_TO_BACK("back to back"),
    /** On a device that has just finished, with a wait after each run. */
    ONE_AT_A_TIME("one at a time"),
    /** After at least 128 MiB of other memory has been written. */
    COLD_CACHE("with a cold cache");

    private final String words;

    Mode(String words) {
        this.words = words;
    }

    @Override
    public String toString() {
        return words;
    }
}
