package dev.clockwise.profiling.model;

import dev.clockwise.trace.Units;
import java.time.Duration;

/** How long two queues or two devices were certainly both running a command: what the clocks' error could explain is left out. */
public record Overlap(Between between, String first, String second, long nanos) {
    /** What the two are. */
    public enum Between {
        QUEUES,
        DEVICES
    }

    Overlap plus(Overlap other) {
        return new Overlap(between, first, second, nanos + other.nanos);
    }

    @Override
    public String toString() {
        return first + " and " + second + " overlapped for " + Units.time(Duration.ofNanos(nanos));
    }
}
