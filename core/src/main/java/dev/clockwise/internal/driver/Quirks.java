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
        int queueDepth) {
    private static final int NVIDIA_QUEUE_DEPTH = 1000;

    public static Quirks of(DeviceInfo device) {
        boolean nvidia = device.platform().equals("NVIDIA CUDA");
        boolean rusticl = device.platform().equals("rusticl");
        // A simulator, whose reports would lose their source lines with a binary.
        boolean oclgrind = device.platform().equals("Oclgrind");
        boolean cpu = device.type() == DeviceType.CPU;
        return new Quirks(
                /* threadSafe= */ !oclgrind,
                /* faithfulBinaries= */ !oclgrind,
                /* binarySpoilsGlobals= */ device.platform().equals("Portable Computing Language"),
                /* compilesInCreateKernel= */ rusticl,
                /* splitsOptionsAtQuotes= */ rusticl,
                /* mapsInPlace= */ cpu && !oclgrind && !rusticl,
                /* crossesBus= */ device.type() == DeviceType.DISCRETE_GPU,
                /* slowTimestamps= */ !cpu,
                /* hidesFailedLaunches= */ !nvidia,
                /* crashesOnMappedSlices= */ nvidia,
                /* statusQueryBlocks= */ rusticl,
                nvidia ? NVIDIA_QUEUE_DEPTH : Integer.MAX_VALUE);
    }
}
