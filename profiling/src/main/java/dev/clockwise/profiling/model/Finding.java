package dev.clockwise.profiling.model;

import dev.clockwise.trace.Units;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A cause of lost or misread time.
 *
 * @param cause what happened
 * @param evidence the measurements that show it
 * @param atStake how much time the cure would save, or how much is misread
 * @param cure what to do about it
 * @param commands the names of the commands that it concerns, the costliest first
 * @param site the line of the application's code that it comes from, or empty where that is not known
 * @param stretch the part of the run in which it was found, or null for the whole run
 */
public record Finding(
        Kind kind,
        String cause,
        String evidence,
        Duration atStake,
        String cure,
        List<String> commands,
        String site,
        @Nullable Stretch stretch) {
    public Finding {
        commands = List.copyOf(commands);
    }

    /** A part of a run, in nanoseconds from its start. */
    public record Stretch(long startNanos, long endNanos) {
        @Override
        public String toString() {
            return "from " + Units.nanos((double) startNanos) + " to " + Units.nanos((double) endNanos);
        }
    }

    /** The causes that are looked for. */
    public enum Kind {
        /** The driver prepared kernels at their first launch. */
        FIRST_LAUNCH,
        /** A blocking transfer was mostly a wait for the kernels before it. */
        WAIT_IN_TRANSFER,
        /** The host waited after every launch, or every few. */
        SYNC_EVERY_LAUNCH,
        /** Kernels were shorter than the cost of launching them. */
        LAUNCH_BOUND,
        /** Moving data took longer than computing on it. */
        TRANSFER_BOUND,
        /** Data went to the host and came back unchanged. */
        HOST_ROUND_TRIP,
        /** A launch had too few work-items or groups for its device. */
        LOW_PARALLELISM,
        /** Devices, or kernels and transfers, took turns. */
        NO_OVERLAP,
        /** The same launch took very different times. */
        UNSTABLE_TIMING,
        /** The driver's timestamps cannot be true. */
        UNRELIABLE_TIMESTAMPS,
        /** The same source was built more than once. */
        REPEATED_BUILD,
        /** Native objects piled up as work went on. */
        RESOURCE_GROWTH,
        /** Data moved in many pieces that were too small to repay a transfer. */
        SMALL_TRANSFERS,
        /** Memory was made and released again and again. */
        ALLOCATION_CHURN,
        /** The same data was uploaded again and again. */
        REPEATED_UPLOAD,
        /** A launch ran in groups too small for its device. */
        POOR_GROUP_SIZE,
        /** A kernel's private memory is too large for a GPU's registers. */
        PRIVATE_MEMORY,
        /** An OpenCL call of a program under the agent returned an error. */
        FAILED_CALL
    }

    /** Returns its line and stretch as a text such as {@code at Solver.java:41, from 1.20 s to 1.90 s}, or nothing. */
    public String place() {
        return (site.isEmpty() ? "" : "at " + site) + (stretch == null ? "" : (site.isEmpty() ? "" : ", ") + stretch);
    }

    @Override
    public String toString() {
        return cause + " " + evidence + (place().isEmpty() ? "" : " Found " + place() + ".") + " At stake: "
                + Units.time(atStake) + ". " + cure;
    }
}
