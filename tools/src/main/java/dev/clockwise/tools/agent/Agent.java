package dev.clockwise.tools.agent;

import dev.clockwise.profiling.Report;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Profiles whatever calls OpenCL in this JVM. It speaks only on standard error, and leaves the program's logging alone. */
public final class Agent {
    private final Options options;
    private final Replayer replayer;
    private final List<DispatchTable> watched = new ArrayList<>();
    private boolean ended;

    private Agent(Options options, Replayer replayer) {
        this.options = options;
        this.replayer = replayer;
    }

    /** Takes the agent's options as its one argument. Whatever goes wrong, the program runs on. */
    public static void main(String[] arguments) {
        try {
            attach(Options.parse(arguments[0]));
        } catch (ReflectiveOperationException | RuntimeException | Error e) {
            Throwable cause = e instanceof ExceptionInInitializerError && e.getCause() != null ? e.getCause() : e;
            say("the program runs without a profile. " + cause.getMessage());
        }
    }

    private static void attach(Options options) throws ReflectiveOperationException {
        if (!System.getProperty("os.name").equals("Linux")) {
            throw new IllegalStateException("The agent works only on Linux.");
        }
        DispatchTable idle = DispatchTable.idle();
        List<DispatchTable> drivers = Platforms.tables();
        if (drivers.isEmpty()) {
            throw new IllegalStateException("No OpenCL driver was found.");
        }
        Backlog backlog = new Backlog(idle);
        PendingCommands pending = new PendingCommands();
        Sampling sampling = new Sampling();
        Hooks hooks = new Hooks(
                Stream.concat(Stream.of(idle), drivers.stream()).toList(),
                backlog,
                new Disguise(backlog, pending::holds),
                sampling);
        Map<Hooked, MemorySegment> entries = hooks.link(idle);
        Replayer replayer = new Replayer(backlog, pending, sampling, options.sampled());
        backlog.replayedBy(replayer);
        replayer.start();
        new Agent(options, replayer).watch(drivers, entries);
    }

    private void watch(List<DispatchTable> drivers, Map<Hooked, MemorySegment> entries) {
        for (DispatchTable driver : drivers) {
            if (driver.install(entries)) {
                watched.add(driver);
            } else {
                say("one driver is left out, since its table of functions cannot be written.");
            }
        }
        Runtime.getRuntime().addShutdownHook(new Thread(this::end, "clockwise-report"));
        Duration interval = options.interval();
        if (interval != null) {
            Thread.ofPlatform().name("clockwise-intervals").daemon().start(() -> writeEvery(interval));
        }
    }

    private void writeEvery(Duration interval) {
        try {
            while (true) {
                Thread.sleep(interval);
                write(System.nanoTime(), false);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private void end() {
        // What follows is the agent's time, not the program's.
        long exit = System.nanoTime();
        watched.forEach(DispatchTable::restore);
        try {
            replayer.finish();
            write(exit, true);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private synchronized void write(long moment, boolean isLast) throws InterruptedException {
        if (ended) {
            return;
        }
        ended = isLast;
        Report report = replayer.report(moment);
        Path file = options.file();
        if (file == null) {
            System.err.println(report);
            return;
        }
        try {
            report.write(file);
            if (isLast) {
                say("wrote " + file + ". " + report.summary());
            }
        } catch (IOException e) {
            say("could not write " + file + ": " + e);
        }
    }

    private static void say(String message) {
        System.err.println("Clockwise: " + message);
    }
}
