package dev.clockwise.profiling.model;

import dev.clockwise.trace.DeviceType;
import dev.clockwise.trace.Units;
import java.time.Duration;

/**
 * How busy a device was, and how its clock relates to the host's.
 *
 * @param busyNanos the time during which at least one command ran; an estimate in a sampled profile
 * @param clockErrorNanos how far a typical timestamp may be off once mapped to the host's clock
 * @param driftPartsPerMillion how much faster the host's clock ran, or 0 if the profile was too short to tell
 */
public record DeviceUse(
        String name,
        DeviceType type,
        String driver,
        int computeUnits,
        long busyNanos,
        long idleNanos,
        long clockErrorNanos,
        double driftPartsPerMillion) {
    /** Returns the time during which at least one command ran. */
    public Duration busy() {
        return Duration.ofNanos(busyNanos);
    }

    /** Returns the rest of the profile's wall time. */
    public Duration idle() {
        return Duration.ofNanos(idleNanos);
    }

    DeviceUse plus(DeviceUse other) {
        DeviceUse longer = busyNanos + idleNanos >= other.busyNanos + other.idleNanos ? this : other;
        return new DeviceUse(
                name,
                type,
                driver,
                computeUnits,
                busyNanos + other.busyNanos,
                idleNanos + other.idleNanos,
                Math.max(clockErrorNanos, other.clockErrorNanos),
                longer.driftPartsPerMillion);
    }

    @Override
    public String toString() {
        return name + ": busy " + Units.time(busy()) + ", idle " + Units.time(idle());
    }
}
