package dev.clockwise.internal.util;

import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps the messages of the threads that start drivers for the application's thread to log. That one may be setting up the logging back
 * end meanwhile, and SLF4J prints a warning about any call in that time. A back end that they set up themselves would pass the signal
 * guard's filter on to its threads.
 */
public final class DeferredLog {
    private static final Queue<Runnable> MESSAGES = new ConcurrentLinkedQueue<>();

    private DeferredLog() {}

    public static void add(Class<?> source, Consumer<Logger> message) {
        MESSAGES.add(() -> message.accept(LoggerFactory.getLogger(source)));
    }

    public static void flush() {
        for (Runnable message = MESSAGES.poll(); message != null; message = MESSAGES.poll()) {
            message.run();
        }
    }
}
