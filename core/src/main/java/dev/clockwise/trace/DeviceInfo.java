package dev.clockwise.trace;

/**
 * Which device something ran on.
 *
 * @param id unique in this JVM; a sub-device has its own
 * @param timerResolutionNanos the step of the device's clock, as the driver states it
 */
public record DeviceInfo(
        long id,
        String name,
        DeviceType type,
        String vendor,
        String platform,
        String driverVersion,
        int computeUnits,
        long timerResolutionNanos) {
    /** Returns whether it is on another machine, which PoCL-Remote reaches. Its platform then ends in {@code Remote}. */
    public boolean isRemote() {
        return platform.endsWith(" Remote");
    }

    @Override
    public String toString() {
        return name + " (" + type + ", " + platform + " " + driverVersion + ")";
    }
}
