package dev.clockwise.profiling.benchmark;

/** Something about a measurement that its median hides. */
public record Caveat(Kind kind, String detail) {
    /** What was seen. */
    public enum Kind {
        /** Times moved one way while they were taken. */
        DRIFT,
        /** Times fall into two separate groups. */
        TWO_MODES,
        /** A run after 20 ms of idling is slower. */
        IDLE_WAKE_UP
    }

    @Override
    public String toString() {
        return detail;
    }
}
