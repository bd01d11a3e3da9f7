package dev.clockwise.tools.cli;

import dev.clockwise.trace.Units;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandle;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Repeats the command in a JVM of its own, since a kernel can crash its process and cannot be interrupted. */
final class ChildJvm {
    private static final String PROPERTY = "clockwise.cli.child";
    /** A JVM that crashes exits with 1, so a child that ends in order adds this to its status. */
    private static final int ORDERLY = 64;

    private static final int SIGNALLED = 128;
    /** Hang-up, interrupt, kill and terminate: the signals that come from outside. */
    private static final Set<Integer> STOPPING_SIGNALS = Set.of(1, 2, 9, 15);

    private ChildJvm() {}

    static boolean isThisOne() {
        return Boolean.getBoolean(PROPERTY);
    }

    /** Runs the command's arguments in a child, and returns the status to end with. */
    static int run(List<String> arguments, Duration timeout, PrintWriter err) throws IOException, InterruptedException {
        Process child = new ProcessBuilder(command(arguments))
                .redirectOutput(ProcessBuilder.Redirect.INHERIT)
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
        try {
            if (!child.waitFor(timeout)) {
                err.println("Stopped after " + Units.time(timeout) + ". The kernel never ends, or it is too slow for"
                        + " this range. Check its loops, barriers and arguments, or give a longer --timeout.");
                return ExitStatus.TIMED_OUT;
            }
        } finally {
            child.destroyForcibly().waitFor();
        }
        int status = child.exitValue();
        if (status >= ORDERLY && status <= ORDERLY + ExitStatus.TIMED_OUT) {
            return status - ORDERLY;
        }
        err.println(
                STOPPING_SIGNALS.contains(status - SIGNALLED)
                        ? "The run was ended by signal " + (status - SIGNALLED) + ", by a user or for lack of memory."
                        : "The kernel or its driver crashed. The usual cause is an access outside a buffer: check"
                                + " --range, --length and the integers that serve as sizes or indexes.");
        return ExitStatus.CRASHED;
    }

    private static List<String> command(List<String> arguments) {
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        // Only settings are passed on: an agent or a debugger's port cannot be had twice.
        ManagementFactory.getRuntimeMXBean().getInputArguments().stream()
                .filter(option -> option.startsWith("-D") || option.startsWith("-Xm"))
                .forEach(command::add);
        command.addAll(List.of(
                "-D" + PROPERTY + "=true",
                "--enable-native-access=ALL-UNNAMED",
                // A crash or a kill then leaves no hs_err file, core dump or performance counters.
                "-XX:+SuppressFatalErrorMessage",
                "-XX:-CreateCoredumpOnCrash",
                "-XX:-UsePerfData",
                "-cp",
                System.getProperty("java.class.path"),
                "dev.clockwise.tools.boot.Boot"));
        command.addAll(arguments);
        return command;
    }

    /** Ends this JVM once its parent has ended in any way, which closes the pipe that is the standard input. */
    @SuppressWarnings("restricted")
    static void dieWithParent() {
        // Even Runtime.halt runs the driver's destructors, which may wait for a kernel that never ends.
        Linker linker = Linker.nativeLinker();
        MethodHandle exit = linker.downcallHandle(
                linker.defaultLookup().findOrThrow("_exit"), FunctionDescriptor.ofVoid(ValueLayout.JAVA_INT));
        Thread.ofPlatform().daemon().name("parent-watch").start(() -> {
            try {
                System.in.transferTo(OutputStream.nullOutputStream());
                exit.invokeExact(ExitStatus.ERROR);
            } catch (Throwable _) {
                Runtime.getRuntime().halt(ExitStatus.ERROR);
            }
        });
    }

    /** Ends this JVM, whether it is the parent or the child. */
    static void exit(int status) {
        System.exit(isThisOne() ? ORDERLY + status : status);
    }
}
