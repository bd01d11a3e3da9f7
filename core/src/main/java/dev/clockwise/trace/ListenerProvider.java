package dev.clockwise.trace;

import java.util.function.Function;

/**
 * Attaches a listener to every new context while {@code clockwise.profile} is set. Found by {@link
 * java.util.ServiceLoader}.
 */
public interface ListenerProvider {
    /**
     * Called for each new context.
     *
     * @param setting the value of {@code clockwise.profile}
     * @param context subscribes a listener to that context
     */
    void attach(String setting, Function<Listener, Subscription> context);
}
