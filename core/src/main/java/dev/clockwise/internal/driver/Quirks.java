package dev.clockwise.internal.driver;

import dev.clockwise.trace.DeviceInfo;
import dev.clockwise.trace.DeviceType;

/**
 * How a device's driver departs from what the others do, so that each workaround applies only where it is needed.
 *
 * @param threadSafe whether two threads may call it at once
 * @param faithfulBinaries whether a program loaded from its binary behaves like one built from source
 * @param binarySpoilsGlobals whether a program's global variables are no longer initialised once its binary has been read
 * @param compilesInCreateKernel whether making a kernel runs the compiler
 * @param splitsOptionsAtQuotes whether a quote ends a build option, after which the rest can crash the compiler
 * @param mapsInPlace whether mapping a part of a buffer moves nothing, and leaves the rest free for kernels
 * @param crossesBus whether transfers cross a bus, which is where pinned memory pays
 * @param slowTimestamps whether a queue that can give timestamps slows the commands that want none
 * @param hidesFailedLaunches whether a kernel can fail to load with only the launch's own event to show it
 * @param crashesOnMappedSlices whether it crashes on releasing two sub-buffers that start together and were both mapped
 * @param statusQueryBlocks whether asking for a running command's status waits until it ends
 * @param finishSkipsFlushedWork whether {@code clFinish} returns at once if all that is running has been flushed
 * @param understatesGroupSize whether it gives the SIMD width as a kernel's largest group, and runs up to the device's
 * @param fillsNeedEvents whether a fill can leave wrong data unless it has an event
 * @param refusesTouchingMaps whether it takes two adjacent mappings of one buffer to overlap
 * @param takesSignalsToCompile whether it borrows the signal handlers in each build, and as it makes a queue
 * @param remote whether the device is on another machine, so that a wait in the driver may never return
 * @param queueDepth how many unfinished commands one of its queues takes before an enqueue call blocks
 */
public record Quirks(
        boolean threadSafe,
        boolean faithfulBinaries,
        boolean binarySpoilsGlobals,
        boolean compilesInCreateKernel,
        boolean splitsOptionsAtQuotes,
        boolean mapsInPlace,
        boolean crossesBus,
        boolean slowTimestamps,
        boolean hidesFailedLaunches,
        boolean crashesOnMappedSlices,
        boolean statusQueryBlocks,
        boolean finishSkipsFlushedWork,
        boolean understatesGroupSize,
        boolean fillsNeedEvents,
        boolean refusesTouchingMaps,
        boolean takesSignalsToCompile,
        boolean remote,
        int queueDepth) {
    private static final int NVIDIA_QUEUE_DEPTH = 1000;

    public static Quirks of(DeviceInfo device) {
        String platform = device.platform();
        boolean nvidia = platform.equals("NVIDIA CUDA");
        boolean rusticl = platform.equals("rusticl");
        // A simulator, whose reports would lose their source lines with a binary.
        boolean oclgrind = platform.equals("Oclgrind");
        boolean cpu = device.type() == DeviceType.CPU;
        boolean remote = device.isRemote();
        return new Quirks(
                /* threadSafe= */ !oclgrind,
                /* faithfulBinaries= */ !oclgrind && !remote,
                /* binarySpoilsGlobals= */ platform.startsWith("Portable Computing Language"),
                /* compilesInCreateKernel= */ rusticl,
                /* splitsOptionsAtQuotes= */ rusticl,
                /* mapsInPlace= */ cpu && !oclgrind && !rusticl && !remote,
                /* crossesBus= */ device.type() == DeviceType.DISCRETE_GPU && !remote,
                /* slowTimestamps= */ !cpu && !remote,
                /* hidesFailedLaunches= */ !nvidia,
                /* crashesOnMappedSlices= */ nvidia,
                /* statusQueryBlocks= */ rusticl,
                /* finishSkipsFlushedWork= */ rusticl,
                /* understatesGroupSize= */ rusticl && device.driverVersion().startsWith("22."),
                /* fillsNeedEvents= */ platform.equals("Apple"),
                /* refusesTouchingMaps= */ platform.startsWith("Intel(R) OpenCL") && !cpu,
                /* takesSignalsToCompile= */ platform.startsWith("AMD Accelerated"),
                remote,
                nvidia ? NVIDIA_QUEUE_DEPTH : Integer.MAX_VALUE);
    }

    /** A wait in the driver would keep a virtual thread's carrier from all others, and not notice a lost server. */
    public boolean allowsWaitInDriver() {
        return !remote && !Thread.currentThread().isVirtual();
    }
}
