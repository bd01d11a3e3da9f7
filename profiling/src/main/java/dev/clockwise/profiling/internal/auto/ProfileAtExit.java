package dev.clockwise.profiling.internal.auto;

import dev.clockwise.profiling.Report;
import dev.clockwise.profiling.internal.record.Recording;
import dev.clockwise.profiling.model.Timeline;
import dev.clockwise.trace.Listener;
import dev.clockwise.trace.ListenerProvider;
import dev.clockwise.trace.Subscription;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Profiles every context while {@code clockwise.profile} names a file, and writes the report there when the JVM exits. */
public final class ProfileAtExit implements ListenerProvider {
    private static final Logger LOG = LoggerFactory.getLogger(ProfileAtExit.class);
    private static final List<Subscription> CONTEXTS = new CopyOnWriteArrayList<>();

    private static @Nullable Recording recording;

    public ProfileAtExit() {}

    @Override
    public void attach(String setting, Function<Listener, Subscription> context) {
        CONTEXTS.removeIf(subscription -> !subscription.isContextOpen());
        CONTEXTS.add(context.apply(recording(setting)));
    }

    private static synchronized Recording recording(String setting) {
        if (recording == null) {
            Path file = ReportFile.of("clockwise.profile", setting);
            boolean sampled = isSampled();
            Recording.prepare();
            Recording started = new Recording(sampled, Timeline.DEFAULT_LIMIT, System.nanoTime());
            Runtime.getRuntime().addShutdownHook(new Thread(() -> write(started, file), "clockwise-report"));
            recording = started;
        }
        return recording;
    }

    private static boolean isSampled() {
        String property = System.getProperty("clockwise.sampled", "");
        String setting = property.isBlank() ? System.getenv().getOrDefault("CLOCKWISE_SAMPLED", "") : property;
        return Boolean.parseBoolean(setting.strip());
    }

    private static void write(Recording finished, Path file) {
        CONTEXTS.forEach(Subscription::poll);
        try {
            Report.of(finished.snapshot(System.nanoTime())).write(file);
            LOG.info("Wrote the profile to {}", file);
        } catch (IOException e) {
            LOG.error("Could not write the profile to {}", file, e);
        }
    }
}
