package dev.clockwise.profiling.benchmark;

/** Something that can be timed. The statistics see nothing else of a device, so that they can be tested without one. */
interface Subject {
    /** Runs it, and returns that many positive times in nanoseconds. */
    double[] burst(int samples);

    /** Returns the step of its times, which the clock gives no finer. */
    default double stepNanos() {
        return 0;
    }
}
