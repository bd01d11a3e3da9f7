package dev.clockwise.tools.boot;

import static java.util.Objects.requireNonNull;

import java.net.URL;
import java.net.URLClassLoader;
import org.jspecify.annotations.Nullable;

/** Starts the agent or the command in a class loader of its own, so that a program's libraries and ours never meet. */
public final class Boot {
    private static boolean attached;

    private Boot() {}

    public static void premain(@Nullable String options) throws ReflectiveOperationException {
        if (attached) {
            System.err.println("Clockwise: the agent is given twice, and only the first counts.");
            return;
        }
        attached = true;
        start("dev.clockwise.tools.agent.Agent", options == null ? "" : options);
    }

    public static void main(String[] arguments) throws ReflectiveOperationException {
        start("dev.clockwise.tools.cli.Cli", arguments);
    }

    private static void start(String name, String... arguments) throws ReflectiveOperationException {
        URL[] path = {requireNonNull(Boot.class.getResource("/clockwise-runtime/"))};
        ClassLoader loader = new URLClassLoader("clockwise", path, ClassLoader.getPlatformClassLoader());
        Thread thread = Thread.currentThread();
        ClassLoader before = thread.getContextClassLoader();
        thread.setContextClassLoader(loader);
        try {
            loader.loadClass(name).getMethod("main", String[].class).invoke(null, (Object) arguments);
        } finally {
            thread.setContextClassLoader(before);
        }
    }
}
