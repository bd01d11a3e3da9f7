package dev.clockwise.internal.context;

import dev.clockwise.trace.CommandInfo;
import dev.clockwise.trace.Listener;
import dev.clockwise.trace.QueueInfo;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One listener, whose faults must not become the context's. */
public final class Subscriber {
    private static final Logger LOG = LoggerFactory.getLogger(Subscriber.class);

    private final Listener listener;
    final boolean timesHost;
    private volatile boolean muted;
    private volatile boolean hasFailed;

    Subscriber(Listener listener) {
        this.listener = listener;
        this.timesHost = listener.timesHost();
    }

    void mute() {
        muted = true;
    }

    void tell(Consumer<Listener> news) {
        try {
            if (!muted) {
                news.accept(listener);
            }
        } catch (RuntimeException | Error e) {
            log(e);
        }
    }

    boolean wantsTiming(CommandInfo command, QueueInfo queue, boolean first) {
        try {
            return listener.commandIssued(command, queue, first);
        } catch (RuntimeException | Error e) {
            log(e);
            return false;
        }
    }

    private void log(Throwable e) {
        if (!hasFailed) {
            hasFailed = true;
            LOG.warn("{} failed; its later failures are not logged", listener, e);
        }
    }
}
