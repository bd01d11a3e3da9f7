package dev.clockwise.benchmarks;

/** Work that is ready to be timed. */
record Job(Runnable run, Runnable checkAndClose) {
    static void require(boolean right) {
        if (!right) {
            throw new IllegalStateException("The benchmark computed a wrong result");
        }
    }
}
