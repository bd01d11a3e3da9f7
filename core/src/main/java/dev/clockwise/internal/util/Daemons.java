package dev.clockwise.internal.util;

/** Makes the library's threads, none of which keeps a JVM alive. */
public final class Daemons {
    private Daemons() {}

    public static Thread thread(String job, Runnable body) {
        Thread thread = new Thread(body, "clockwise-" + job);
        thread.setDaemon(true);
        return thread;
    }

    /** Waits for a thread to end; an interrupt is kept for the caller. */
    public static void join(Thread thread) {
        boolean interrupted = false;
        while (thread.isAlive()) {
            try {
                thread.join();
            } catch (InterruptedException e) {
                interrupted = true;
            }
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }
}
