package dev.clockwise.internal.transfer;

import dev.clockwise.internal.driver.Quirks;

/** The four ways in which a host thread moves data. The sizes are where the ways were measured to cross. */
enum TransferPath {
    /** The driver is given the user's native memory. */
    DIRECT,
    /** A little data is copied to or from native memory, which the driver is given. */
    STAGED,
    /** A range of a CPU's buffer is mapped, which moves nothing, and several threads copy it. */
    MAPPED,
    /** The data goes in chunks through a ring of native memory, which threads fill or empty while the driver moves others. */
    PIPELINED;

    static final int MOST_STAGED_BYTES = 1 << 20;

    /** Up to here, a transfer from pinned memory makes up for the extra copy. */
    private static final long SHORT_BYTES = 64 << 10;

    /** From here on, a pipeline beats a GPU driver's own copy of unpinned memory. */
    static final long LARGE_BYTES = 4 << 20;

    /** From here on, several threads beat a CPU driver's own copy. */
    private static final long LARGE_IN_PLACE_BYTES = 10 << 20;

    /**
     * @param addressable whether the driver may be given the host's memory as it is, in a call that blocks
     * @param mappable whether the device's memory is a range that Clockwise may map
     * @param manyCores whether enough threads can copy at once to outrun a GPU driver
     */
    static TransferPath of(long bytes, boolean addressable, boolean mappable, Quirks device, boolean manyCores) {
        if (device.mapsInPlace() && mappable && bytes > (addressable ? LARGE_IN_PLACE_BYTES : MOST_STAGED_BYTES)) {
            return MAPPED;
        }
        boolean gainsByPinning = device.crossesBus() && (bytes <= SHORT_BYTES || (manyCores && bytes >= LARGE_BYTES));
        if (addressable && !gainsByPinning) {
            return DIRECT;
        }
        return bytes <= MOST_STAGED_BYTES ? STAGED : PIPELINED;
    }
}
