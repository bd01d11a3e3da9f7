package dev.clockwise.profiling.benchmark;

import dev.clockwise.Device;
import dev.clockwise.profiling.internal.source.KernelSource;
import dev.clockwise.trace.Extent;
import dev.clockwise.trace.Units;
import java.util.EnumMap;
import java.util.Map;

/** What a launch's source and sizes suggest before anything is timed. */
enum Clue {
    /** Its groups are below an ordinary size. */
    SMALL_GROUPS,
    /** Its groups are so small that most lanes of the device must idle. */
    TINY_GROUPS,
    /** Its range has more than one dimension. */
    SHAPED,
    FEW_WORK_ITEMS,
    FAR_ACCESS,
    /** It already adds up within a group or a work-item before it makes an atomic. */
    COMBINED_ATOMICS,
    /** Many work-items make atomics on each element of a buffer. */
    CROWDED_ATOMICS,
    LARGE_PRIVATE_DATA,
    SPILLS,
    DECLARED_DOUBLES,
    DOUBLE_BUFFERS,
    MOSTLY_COMPUTES;

    private static final long CROWD = 1024;
    private static final long ORDINARY_GROUP = 64;
    private static final long ITEMS_TO_FILL_A_GPU_UNIT = 256;
    private static final long ELEMENTS_OF_A_COMBINING_ITEM = 16;
    /** Less is what NVIDIA's own sine and cosine take. */
    private static final long LARGE_STATED_BYTES = 256;
    /** A compiler may keep a smaller array in registers. */
    private static final long LARGE_ARRAY_BYTES = 1024;

    private static final long MANY_SPILLED_BYTES = 64;

    /** Returns the clues that apply, each with a sentence on what was seen if a suspicion can rest on it. */
    static Map<Clue, String> in(Specimen specimen, RegisterUse registers) {
        Map<Clue, String> clues = new EnumMap<>(Clue.class);
        addGeometry(specimen, clues);
        addPrivateData(specimen, registers, clues);
        specimen.farAccess().ifPresent(access -> clues.put(FAR_ACCESS, access + "."));
        long items = specimen.tile.size().volume();
        long counters = specimen.fewestCounters().orElse(0);
        boolean itemsAreLong = specimen.longestBuffer() / items >= ELEMENTS_OF_A_COMBINING_ITEM;
        if (specimen.shows(source -> source.combinesInGroups() || (itemsAreLong && source.combinesInLoop()))) {
            clues.put(COMBINED_ATOMICS, "");
        } else if (counters > 0 && items / counters >= CROWD) {
            clues.put(
                    CROWDED_ATOMICS,
                    items + " work-items may make atomics on a buffer of only " + counters + " elements.");
        }
        if (specimen.hasBufferOfDoubles()) {
            clues.put(DOUBLE_BUFFERS, "Its buffers hold doubles, which are twice the bytes of floats.");
        }
        if (specimen.shows(KernelSource::declaresDoubles)) {
            clues.put(DECLARED_DOUBLES, "It computes with doubles.");
        }
        if (specimen.shows(KernelSource::mostlyComputes)) {
            clues.put(MOSTLY_COMPUTES, "Its source has loops or costly functions, and reaches no memory in a loop.");
        }
        return clues;
    }

    private static void addGeometry(Specimen specimen, Map<Clue, String> clues) {
        Device device = specimen.device;
        Tile tile = specimen.tile;
        Extent group = tile.group();
        long items = tile.size().volume();
        long volume = group != null ? group.volume() : largestEvenGroup(tile, specimen.kernel.maxGroupSize());
        if (volume < Math.min(items, ORDINARY_GROUP)) {
            clues.put(SMALL_GROUPS, "");
        }
        long lanes = specimen.kernel.preferredGroupMultiple(device);
        if (2 * volume <= Math.min(items, Math.min(lanes, device.type().isGpu() ? lanes : 4))) {
            clues.put(
                    TINY_GROUPS,
                    (group != null ? "Its groups have " : "The largest group that divides its range has ") + volume
                            + (volume == 1 ? " work-item" : " work-items") + ", and the device prefers multiples of "
                            + lanes + ".");
        }
        if (items
                > Math.max(
                        tile.size().x(), Math.max(tile.size().y(), tile.size().z()))) {
            clues.put(SHAPED, "");
        }
        boolean isFew = device.type().isGpu()
                ? items < device.computeUnits() * ITEMS_TO_FILL_A_GPU_UNIT
                : items / (group != null ? volume : 1) < device.computeUnits();
        if (isFew) {
            clues.put(
                    FEW_WORK_ITEMS,
                    "A range of " + tile.shape() + " cannot fill " + device.computeUnits() + " compute units.");
        }
    }

    private static long largestEvenGroup(Tile tile, long limit) {
        long volume = 1;
        for (int d = 0; d < tile.dimensions(); d++) {
            volume *= tile.divisor(d, limit / volume);
        }
        return volume;
    }

    private static void addPrivateData(Specimen specimen, RegisterUse registers, Map<Clue, String> clues) {
        // Drivers for CPUs state a fixed number or the whole stack, and NVIDIA's leaves out what stayed in registers.
        long stated = specimen.device.type().isGpu()
                ? Math.max(specimen.kernel.privateMemoryBytes(specimen.device), registers.stackBytes())
                : 0;
        if (stated - Math.max(0, registers.spilledBytes()) >= LARGE_STATED_BYTES) {
            clues.put(
                    LARGE_PRIVATE_DATA, "Each work-item keeps " + Units.bytes(stated) + " of private data in memory.");
        } else if (!specimen.hasNvidiasCompiler() && specimen.privateArrayBytes() >= LARGE_ARRAY_BYTES) {
            clues.put(
                    LARGE_PRIVATE_DATA,
                    "Each work-item has " + Units.bytes(specimen.privateArrayBytes()) + " of private arrays.");
        }
        if (registers.spilledBytes() >= MANY_SPILLED_BYTES) {
            clues.put(
                    SPILLS,
                    "The compiler spills " + Units.bytes(registers.spilledBytes()) + " of registers to memory.");
        }
    }
}
