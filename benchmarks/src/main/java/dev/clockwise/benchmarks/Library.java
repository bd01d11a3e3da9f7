package dev.clockwise.benchmarks;

import dev.clockwise.Context;

/** Who does the work. */
enum Library {
    CLOCKWISE("Clockwise"),
    JOCL("JOCL"),
    LWJGL("LWJGL"),
    JOGAMP("JogAmp");

    private final String title;

    Library(String title) {
        this.title = title;
    }

    Workloads open() {
        if (this == CLOCKWISE) {
            return new ClockwiseWorkloads();
        }
        // Starting the driver through Clockwise also keeps it off the JVM's signal handlers, which no peer does.
        try (Context cl = Context.create()) {
            return new PeerWorkloads<>(bind(cl.device().name()));
        }
    }

    Binding<?> bind(String deviceName) {
        return switch (this) {
            case JOCL -> new JoclBinding(deviceName);
            case LWJGL -> new LwjglBinding(deviceName);
            case JOGAMP -> new JogampBinding(deviceName);
            case CLOCKWISE -> throw new IllegalStateException("Clockwise is no peer");
        };
    }

    @Override
    public String toString() {
        return title;
    }
}
