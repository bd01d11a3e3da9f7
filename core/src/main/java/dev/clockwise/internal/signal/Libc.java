package dev.clockwise.internal.signal;

import dev.clockwise.internal.util.Downcall;
import java.io.IOException;
import java.lang.foreign.Linker;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;

/** The running process, as the C library and the kernel show it. */
public final class Libc {
    private Libc() {}

    static long call(String function, long... arguments) {
        return Downcall.call(Linker.nativeLinker().defaultLookup().findOrThrow(function), arguments);
    }

    /** Calls a function whose {@code int} result is 0 on success. */
    static boolean succeeds(String function, long... arguments) {
        return (int) call(function, arguments) == 0;
    }

    /** Returns whether a file is mapped into this process, as far as /proc tells. */
    public static boolean hasLoaded(String name) {
        try {
            return Files.readString(Path.of("/proc/self/maps"), StandardCharsets.ISO_8859_1)
                    .contains(name);
        } catch (IOException e) {
            return false;
        }
    }
}
