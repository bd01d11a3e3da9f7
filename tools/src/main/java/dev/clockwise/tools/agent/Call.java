package dev.clockwise.tools.agent;

import org.jspecify.annotations.Nullable;

/** One call of the program's, with all that is needed to describe it after its pointers have gone stale. Used again and again. */
final class Call {
    static final int TEXT_BYTES = 256;
    static final int NATIVE_BYTES = TEXT_BYTES + 3 * Long.BYTES;

    final long[] arguments = new long[Native.MOST_ARGUMENTS];

    /** A launch's global sizes, and then those of its groups, which are 0 if the driver chooses. */
    final long[] range = new long[6];

    // Addresses of its own native memory.
    final long eventOut;
    final long errorOut;
    final long scratch;
    final long text;

    Hooked function = Hooked.FLUSH;
    DispatchTable driver;

    @Nullable
    Thread thread;

    /** What calls from one line have in common, so that they can share a site. */
    long siteKey;

    @Nullable
    String site;

    long start;
    long end;
    long result;
    int code;

    /** The queue that it used or waited for, or 0. */
    long queue;

    /** An event of which the agent holds one reference, or 0. */
    long event;

    /** The event that the program asked for, or 0. */
    long programEvent;

    /** What commands of one size have in common, so that they can be sampled together. */
    long shapeKey;

    /** How many commands it stands for, or 0 if it is not timed. */
    int weight;

    long bytes;

    /** A hash of a text or an argument, or of a few places of the data; 0 if there is none. */
    long sample;

    /** A hash of all the data, or 0. */
    long checksum;

    Call(long memory, DispatchTable driver) {
        this.driver = driver;
        this.eventOut = memory;
        this.errorOut = eventOut + Long.BYTES;
        this.scratch = errorOut + Long.BYTES;
        this.text = scratch + Long.BYTES;
    }

    void begin(Hooked called, DispatchTable of) {
        function = called;
        driver = of;
        thread = Thread.currentThread();
        site = null;
        siteKey = 0;
        queue = 0;
        event = 0;
        programEvent = 0;
        bytes = 0;
        sample = 0;
        checksum = 0;
    }

    /** Passes it on to the driver. */
    long forward() {
        return Native.call(driver.original(function.slot), arguments);
    }

    /** Returns an argument of 32 bits, whose upper half may hold anything. */
    int intArgument(int index) {
        return (int) arguments[index];
    }

    boolean blocks() {
        return function.mayBlock() && intArgument(2) != 0;
    }

    long number(int slot, long handle, int name) {
        return driver.number(slot, handle, name, scratch);
    }
}
